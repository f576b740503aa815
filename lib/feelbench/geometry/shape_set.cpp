#include "feelbench/geometry/shape_set.hpp"

#include <algorithm>
#include <utility>

namespace feelbench {
namespace {

constexpr double kEndlessDepth = 1e30;

bool is_box(const Hull& hull) {
  return std::all_of(hull.planes.begin(), hull.planes.end(), [](const Hull::Plane& plane) {
    return std::abs(plane.normal.x) + std::abs(plane.normal.y) + std::abs(plane.normal.z) == 1;
  });
}

}  // namespace

void ShapeSet::add(const Outline& outline, Tags tags, const Route& route) {
  Shape shape{outline.box, tags};
  if (!outline.points.empty()) {
    if (outline.points.size() > kMostHullPoints) {
      fail(outline.place, "a convex shape has {} points, over the limit of {}",
           outline.points.size(), kMostHullPoints);
    }
    std::optional<Hull> hull = make_hull(outline.points, dims_);
    if (!hull) fail(outline.place, "a convex shape's points all lie in one plane");
    shape.bounds = hull->bounds;
    if (!is_box(*hull)) {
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

void ShapeSet::build_index() {
  std::vector<BoxTree::Item> items;
  items.reserve(shapes_.size());
  for (const Shape& shape : shapes_) {
    BoxTree::Item item{shape.bounds, {}, static_cast<ShapeId>(items.size())};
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
