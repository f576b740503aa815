#include "feelbench/geometry/shape_set.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/limits.hpp"

namespace feelbench {
namespace {

bool is_box(const Hull& hull) {
  return std::all_of(hull.planes.begin(), hull.planes.end(), [](const Hull::Plane& plane) {
    return std::abs(plane.normal.x) + std::abs(plane.normal.y) + std::abs(plane.normal.z) == 1;
  });
}

}  // namespace

void ShapeSet::add(const Outline& outline, Tags tags, const Route& route, Layers layers) {
  Shape shape{outline.box, tags};
  shape.layers = layers;
  shape.whole = static_cast<ShapeId>(wholes_++);
  if (outline.mesh) {
    triangles_ += outline.mesh->triangles.size();
    if (triangles_ > limits::kTriangles) {
      fail(outline.place, "the world has more than the limit of {} triangles", limits::kTriangles);
    }
    shape.form = Form::mesh;
    shape.hull = static_cast<std::int32_t>(meshes_.size());
    meshes_.push_back(outline.mesh);
  } else if (outline.round) {
    shape.form = Form::round;
    shape.hull = static_cast<std::int32_t>(rounds_.size());
    rounds_.push_back(*outline.round);
  } else if (!outline.points.empty()) {
    if (outline.points.size() > kMostHullPoints) {
      fail(outline.place, "a convex shape has {} points, over the limit of {}",
           outline.points.size(), kMostHullPoints);
    }
    std::optional<Hull> hull = make_hull(outline.points, dims_);
    if (!hull) fail(outline.place, "a convex shape's points all lie in one plane");
    shape.bounds = hull->bounds;
    if (!is_box(*hull)) {
      shape.form = Form::hull;
      shape.hull = static_cast<std::int32_t>(hulls_.size());
      hulls_.push_back(std::move(*hull));
    }
  }
  if (dims_ == 2) {
    shape.bounds.min.z = -kEndlessDepth;
    shape.bounds.max.z = kEndlessDepth;
  }
  if (route.moves()) {
    shape.track = static_cast<std::int32_t>(tracks_.size());
    top_speed_ = std::max(top_speed_, tracks_.emplace_back(route).top_speed());
  }
  shapes_.push_back(shape);
}

void ShapeSet::add_facets(ShapeId mesh) {
  Shape shape = shapes_[mesh];
  const Mesh& triangles = *meshes_[shape.hull];
  shape.form = Form::facet;
  for (shape.hull = 0; shape.hull < std::ssize(triangles.triangles); ++shape.hull) {
    const Facet facet = facet_of(triangles, shape.hull, dims_);
    if (facet.normal == Vec3{}) continue;
    const auto& [a, b, c] = facet.corners;
    const Box bounds = Box{a, a}.joined({b, b}).joined({c, c});
    shape.bounds = dims_ == 2 ? bounds.grown({0, 0, kEndlessDepth}) : bounds;
    shapes_.push_back(shape);
  }
}

void ShapeSet::build_index() {
  shapes_.reserve(wholes_ + triangles_);
  for (ShapeId id = 0; id < wholes_; ++id) {
    if (shapes_[id].form == Form::mesh) add_facets(id);
  }
  std::vector<BoxTree::Item> items;
  items.reserve(shapes_.size());
  for (ShapeId id = 0; id < shapes_.size(); ++id) {
    const Shape& shape = shapes_[id];
    if (shape.form == Form::mesh) continue;
    BoxTree::Item item{shape.bounds, {}, id};
    if (shape.track >= 0) {
      const Track& track = tracks_[shape.track];
      item.box = {item.box.min + track.range().min, item.box.max + track.range().max};
      item.drift = track.drift();
    }
    items.push_back(item);
  }
  tree_ = BoxTree(std::move(items));
}

Vec3 ShapeSet::offset_on_track(ShapeId id, Ticks time, double pixel) const {
  const Vec3 exact = tracks_[shapes_[id].track].offset(to_seconds(time));
  if (pixel == 0) return exact;
  return Vec3{std::rint(exact.x / pixel), std::rint(exact.y / pixel), std::rint(exact.z / pixel)} *
         pixel;
}

Vec3 ShapeSet::velocity(ShapeId id, Ticks time) const {
  return moves(id) ? tracks_[shapes_[id].track].velocity(to_seconds(time)) : Vec3{};
}

}  // namespace feelbench
