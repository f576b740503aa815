#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "feelbench/motion/live/convex_form.hpp"
#include "feelbench/motion/rigid/settings.hpp"

namespace feelbench::live {

using ColliderId = std::int32_t;

struct PhysicsMaterial {
  double friction = 0;
  double bounciness = 0;
  Combine friction_combine = Combine::average;
  Combine bounce_combine = Combine::average;

  bool operator==(const PhysicsMaterial&) const = default;
};

/// What a program may change about a collider from one moment to the next.
struct ColliderState {
  Vec3 origin{};
  Vec3 velocity{};
  PhysicsMaterial material{};
  Layers layer = 0;       ///< None while it is switched off.
  std::int32_t body = 0;  ///< Colliders of one body never meet. 0 for none.
  bool is_trigger = false;
  bool one_way = false;

  bool operator==(const ColliderState&) const = default;
};

/// Where a shape meets a collider.
struct Meeting {
  ColliderId collider = 0;
  double distance = 0;  ///< For a cast, how far it went; else the gap, negative in an overlap.
  Vec3 point{};
  Vec3 normal{};  ///< Out of the collider.
  bool inside = false;
};

/// Shapes that move as one. They are measured from its origin, so a move rebuilds nothing.
class LiveCollider {
 public:
  explicit LiveCollider(int dims) : dims_(dims) {}

  void clear_shapes();
  /// The hull of the points, grown by the radius.
  void add_convex(std::span<const Vec3> points, double radius);
  /// In 2D, a polygon that need not be convex.
  void add_polygon(std::span<const Vec3> points);
  void add_mesh(Mesh mesh);

  /// In the world. It must have a shape.
  [[nodiscard]] Box bounds() const { return local_bounds_.moved(state.origin); }
  [[nodiscard]] bool is_empty() const { return pieces_.empty(); }
  [[nodiscard]] const std::vector<Outline>& pieces() const { return pieces_; }
  [[nodiscard]] const ShapeSet& shapes() const;
  /// What it is when it moves: its convex pieces, or one hull around them if they are too many.
  [[nodiscard]] const std::vector<ConvexForm>& forms() const;

  /// The first touch of `form` on its way from `from` along the unit `direction`. In 2D, two
  /// polygons meet a skin early.
  [[nodiscard]] std::optional<Meeting> cast(const ConvexForm& form, Vec3 from, Vec3 direction,
                                            double range) const;
  /// The nearest piece, if its gap from `form` is under `within`. In 2D, skins count as shape.
  [[nodiscard]] std::optional<Meeting> nearest(const ConvexForm& form, Vec3 at,
                                               double within) const;

  ColliderState state;
  std::uint64_t revision = 0;  ///< Changes with its shapes and its state.
  std::vector<ColliderId> ignored;

 private:
  struct Source {
    std::vector<Vec3> points;
    double radius = 0;
  };

  void add_piece(Outline outline);
  [[nodiscard]] double skin_of(ShapeId piece) const;
  [[nodiscard]] Vec3 point_on(ShapeId piece, Vec3 near_it) const;

  int dims_;
  std::vector<Source> sources_;
  std::vector<Outline> pieces_;
  Box local_bounds_;
  mutable std::optional<ShapeSet> shapes_;
  mutable std::vector<ConvexForm> forms_;
};

}  // namespace feelbench::live
