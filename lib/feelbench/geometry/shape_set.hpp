#pragma once

#include <cstdint>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/time.hpp"
#include "feelbench/geometry/box_tree.hpp"
#include "feelbench/geometry/hull.hpp"
#include "feelbench/geometry/track.hpp"

namespace feelbench {

/// One bit for each of the world's tags.
using Tags = std::uint64_t;
inline constexpr int kMostTags = 64;
/// Every one-way solid has the world's first tag, `one_way`.
inline constexpr Tags kOneWayTag = 1;

/// An index in `ShapeSet`, which is also that in the world's definition.
using ShapeId = std::uint32_t;
inline constexpr ShapeId kNoShape = UINT32_MAX;

/// A box or, if `points` has any, their convex hull.
struct Outline {
  Box box{};
  std::vector<Vec3> points{};
  Place place{};  ///< For messages about a hull that has no area or volume.
};

/// A solid or a trigger.
struct Shape {
  /// As it starts. In 2D it is endless along z, so that one set of tests serves both.
  Box bounds;
  Tags tags = 0;
  std::int32_t hull = -1;   ///< -1 for a box.
  std::int32_t track = -1;  ///< -1 if it stands still.
};

/// All solids, or all triggers, behind a spatial index.
class ShapeSet {
 public:
  explicit ShapeSet(int dims) : dims_(dims) {}
  void add(const Outline& outline, Tags tags, const Route& route);
  /// Call once all are added.
  void build_index();

  [[nodiscard]] int dims() const { return dims_; }
  [[nodiscard]] std::size_t size() const { return shapes_.size(); }
  [[nodiscard]] const Shape& operator[](ShapeId id) const { return shapes_[id]; }
  [[nodiscard]] const Hull& hull(std::int32_t index) const { return hulls_[index]; }
  [[nodiscard]] const BoxTree& tree() const { return tree_; }

  [[nodiscard]] bool any_moves() const { return !tracks_.empty(); }
  [[nodiscard]] bool moves(ShapeId id) const { return shapes_[id].track >= 0; }
  [[nodiscard]] double top_speed() const { return top_speed_; }
  /// How far it is from where it started, in whole multiples of `pixel` unless that is 0.
  [[nodiscard]] Vec3 offset(ShapeId id, Ticks time, double pixel = 0) const {
    return moves(id) ? offset_on_track(id, time, pixel) : Vec3{};
  }
  [[nodiscard]] Vec3 velocity(ShapeId id, Ticks time) const;

 private:
  [[nodiscard]] Vec3 offset_on_track(ShapeId id, Ticks time, double pixel) const;

  int dims_;
  std::vector<Shape> shapes_;
  std::vector<Hull> hulls_;
  std::vector<Track> tracks_;
  double top_speed_ = 0;
  BoxTree tree_;
};

}  // namespace feelbench
