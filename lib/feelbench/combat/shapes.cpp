#include "feelbench/combat/shapes.hpp"

#include <algorithm>

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

/// Half of the box's extent along a unit `axis`.
double reach_along(const TurnedBox& box, Vec3 axis) {
  return std::abs(dot(box.axes[0], axis)) * box.half.x +
         std::abs(dot(box.axes[1], axis)) * box.half.y +
         std::abs(dot(box.axes[2], axis)) * box.half.z;
}

}  // namespace

Stance stance_of(double facing, int dims) {
  const Vec3 forward = direction_of(facing, dims);
  if (dims == 3) return {forward, {0, 1, 0}, {forward.z, 0, -forward.x}};
  const Vec3 left{-forward.y, forward.x, 0};
  return {forward, left.y < 0 ? -left : left, {}};
}

Box TurnedBox::bounds() const {
  const Vec3 reach{reach_along(*this, {1, 0, 0}), reach_along(*this, {0, 1, 0}),
                   reach_along(*this, {0, 0, 1})};
  return {centre - reach, centre + reach};
}

bool TurnedBox::meets(const TurnedBox& other) const {
  // All boxes turn about the same axis, so only their faces can part them.
  const auto parts = [&](Vec3 axis) {
    return std::abs(dot(other.centre - centre, axis)) >
           reach_along(*this, axis) + reach_along(other, axis);
  };
  return std::none_of(axes.begin(), axes.end(), parts) &&
         std::none_of(other.axes.begin(), other.axes.end(), parts);
}

std::optional<double> TurnedBox::ray_distance(Vec3 from, Vec3 direction) const {
  double entry = 0;
  double exit = kInfinity;
  for (int axis = 0; axis < 3; ++axis) {
    const double start = dot(from - centre, axes[axis]);
    const double rate = dot(direction, axes[axis]);
    if (rate == 0) {
      if (std::abs(start) > half[axis]) return std::nullopt;
      continue;
    }
    const double near_face = -sign(rate) * half[axis];
    entry = std::max(entry, (near_face - start) / rate);
    exit = std::min(exit, (-near_face - start) / rate);
  }
  return entry <= exit ? std::optional(entry) : std::nullopt;
}

}  // namespace feelbench
