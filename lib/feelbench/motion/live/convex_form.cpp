#include "feelbench/motion/live/convex_form.hpp"

#include <algorithm>
#include <cmath>

namespace feelbench::live {
namespace {

/// In metres: a corner this near the furthest one lies on the same side.
constexpr double kSameSide = 1e-4;

Box bounds_around(std::span<const Vec3> points) {
  Box bounds{points.front(), points.front()};
  for (const Vec3 point : points) bounds = bounds.joined({point, point});
  return bounds;
}

}  // namespace

bool fill_their_bounds(std::span<const Vec3> points) {
  const Box bounds = bounds_around(points);
  for (unsigned corner = 0; corner < 8; ++corner) {
    const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
    if (std::ranges::count(points, corner_towards(bounds, {side(1), side(2), side(4)})) == 0)
      return false;
  }
  return true;
}

std::vector<Vec3> outermost_points(std::span<const Vec3> points, int dims) {
  if (points.size() <= kMostHullPoints) return {points.begin(), points.end()};
  constexpr int kSteps = 2;
  std::vector<Vec3> kept;
  const auto keep_furthest = [&](Vec3 direction) {
    const Vec3 best = std::ranges::max(points, {}, [&](Vec3 at) { return dot(at, direction); });
    if (std::ranges::count(kept, best) == 0) kept.push_back(best);
  };
  if (dims == 2) {
    for (int degrees = 0; degrees < 360; degrees += 2) keep_furthest(direction_of(degrees, 2));
    return kept;
  }
  for (int x = -kSteps; x <= kSteps; ++x) {
    for (int y = -kSteps; y <= kSteps; ++y) {
      for (int z = -kSteps; z <= kSteps; ++z) keep_furthest({1.0 * x, 1.0 * y, 1.0 * z});
    }
  }
  return kept;
}

ConvexForm::ConvexForm(std::span<const Vec3> points, double radius, int dims) {
  const Box bounds = bounds_around(points);
  const Vec3 half = bounds.size() / 2;
  part_ = {{half, radius, half.y + radius}, bounds.centre() - kUp * (half.y + radius)};
  if (radius > 0 ? half.x == 0 && half.z == 0 : fill_their_bounds(points)) return;
  std::vector<Vec3> corners = outermost_points(points, dims);
  if (dims == 2 && corners.size() > 2) corners = polygon_around(corners);
  for (Vec3& corner : corners) {
    corner -= bounds.centre();
    for (int axis = 0; axis < 3; ++axis)
      corner[axis] = half[axis] > 0 ? corner[axis] / half[axis] : 0;
  }
  outline_ = std::make_shared<const BodyOutline>(BodyOutline{std::move(corners)});
  part_.shape.outline = outline_.get();
}

Vec3 ConvexForm::tip(Vec3 direction) const {
  const BodyShape& shape = part_.shape;
  const Vec3 centre = part_.offset + kUp * shape.centre + direction * shape.radius;
  if (!outline_) {
    Vec3 corner;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(direction[axis]) > kSameSide)
        corner[axis] = std::copysign(shape.half[axis], direction[axis]);
    }
    return centre + corner;
  }
  const auto scaled = [&](Vec3 unit) {
    return Vec3{unit.x * shape.half.x, unit.y * shape.half.y, unit.z * shape.half.z};
  };
  double reach = -kInfinity;
  for (const Vec3 corner : outline_->corners)
    reach = std::max(reach, dot(scaled(corner), direction));
  Vec3 sum;
  double count = 0;
  for (const Vec3 corner : outline_->corners) {
    if (dot(scaled(corner), direction) < reach - kSameSide) continue;
    sum += scaled(corner);
    ++count;
  }
  return centre + sum / count;
}

}  // namespace feelbench::live
