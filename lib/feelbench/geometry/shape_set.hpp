#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/time.hpp"
#include "feelbench/geometry/box_tree.hpp"
#include "feelbench/geometry/forms.hpp"
#include "feelbench/geometry/hull.hpp"
#include "feelbench/geometry/track.hpp"

namespace feelbench {

/// One bit for each of the world's tags.
using Tags = std::uint64_t;
inline constexpr int kMostTags = 64;
/// Every one-way solid has the world's first tag, `one_way`.
inline constexpr Tags kOneWayTag = 1;

/// One bit for each of the 32 collision layers.
using Layers = std::uint32_t;
inline constexpr Layers kFirstLayer = 1;
inline constexpr Layers kAllLayers = UINT32_MAX;

/// In 2D, shapes reach this far each way along z.
inline constexpr double kEndlessDepth = 1e30;

/// An index in `ShapeSet`. Those under its `size` are also indices in the world's definition, and
/// the rest are the facets of its meshes.
using ShapeId = std::uint32_t;
inline constexpr ShapeId kNoShape = UINT32_MAX;

/// The convex hull of `points`, if it has any; a round shape or a mesh, whose bounds are `box`; or
/// else that box.
struct Outline {
  Box box{};
  std::vector<Vec3> points{};
  Place place{};  ///< For messages about a hull that has no area or volume.
  std::optional<Round> round{};
  std::shared_ptr<const Mesh> mesh{};
};

/// Bodies never meet a `mesh` itself, but each `facet` of it.
enum class Form : std::uint8_t { box, hull, round, facet, mesh };

/// A solid, a trigger, or a facet of a solid.
struct Shape {
  /// As it starts. In 2D it is endless along z, so that one set of tests serves both.
  Box bounds;
  Tags tags = 0;
  std::int32_t hull = -1;       ///< -1 for a box; else which hull, round shape or triangle it is.
  std::int32_t track = -1;      ///< -1 if it stands still.
  ShapeId whole = kNoShape;     ///< The mesh of a facet; else its own id.
  Layers layers = kFirstLayer;  ///< Those that a solid is on, or that a trigger notices.
  Form form = Form::box;
};

/// All solids, or all triggers, behind a spatial index.
class ShapeSet {
 public:
  explicit ShapeSet(int dims) : dims_(dims) {}
  void add(const Outline& outline, Tags tags, const Route& route, Layers layers = kFirstLayer);
  /// Call once all are added.
  void build_index();

  [[nodiscard]] int dims() const { return dims_; }
  /// Facets apart.
  [[nodiscard]] std::size_t size() const { return wholes_; }
  [[nodiscard]] std::size_t facet_count() const { return shapes_.size() - wholes_; }
  [[nodiscard]] const Shape& operator[](ShapeId id) const { return shapes_[id]; }
  [[nodiscard]] const Hull& hull(std::int32_t index) const { return hulls_[index]; }
  [[nodiscard]] const Round& round(std::int32_t index) const { return rounds_[index]; }
  /// As it starts.
  [[nodiscard]] Facet facet(ShapeId id) const {
    const Shape& shape = shapes_[id];
    return facet_of(*meshes_[shapes_[shape.whole].hull], shape.hull, dims_);
  }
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
  void add_facets(ShapeId mesh);
  [[nodiscard]] Vec3 offset_on_track(ShapeId id, Ticks time, double pixel) const;

  int dims_;
  std::vector<Shape> shapes_;
  std::size_t wholes_ = 0;
  std::size_t triangles_ = 0;
  std::vector<Hull> hulls_;
  std::vector<Round> rounds_;
  std::vector<std::shared_ptr<const Mesh>> meshes_;
  std::vector<Track> tracks_;
  double top_speed_ = 0;
  BoxTree tree_;
};

}  // namespace feelbench
