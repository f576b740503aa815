#pragma once

#include <cmath>

#include "feelbench/geometry/narrow_phase.hpp"

// What the narrow phases of all forms share.

namespace feelbench {

/// As a share of the radius: a rounded sweep has arrived once it is this near.
inline constexpr double kArrived = 1e-10;
/// Each step at least halves what is left, even of a grazing approach.
inline constexpr int kMostApproachSteps = 48;

constexpr Vec3 axis_normal(int axis, double sense) {
  return {axis == 0 ? sense : 0, axis == 1 ? sense : 0, axis == 2 ? sense : 0};
}

inline Vec3 magnitudes(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

/// Newton's method on the gap, which is convex along a line: it never oversteps, and reaches a
/// flat face in one step.
template <class GapAt>
Hit approach(const GapAt& gap_at, ShapeId shape, Vec3 motion, double limit, double arrived) {
  double fraction = 0;
  for (int step = 0;; ++step) {
    const Gap gap = gap_at(motion * fraction);
    if (step == 0 && gap.size < -arrived) return {0, gap.normal, shape, true};
    const double closing = -dot(motion, gap.normal);
    if (!(closing > 0)) return {};
    if (gap.size <= arrived || step == kMostApproachSteps) return {fraction, gap.normal, shape};
    fraction += gap.size / closing;
    if (fraction > limit) return {};
  }
}

}  // namespace feelbench
