#pragma once

#include <memory>
#include <span>

#include "feelbench/geometry/crowd.hpp"

namespace feelbench::live {

/// The hull of some points, grown by a radius, as a body that movers and casts can move.
class ConvexForm {
 public:
  ConvexForm(std::span<const Vec3> points, double radius, int dims);

  /// Its offset is from the points' origin.
  [[nodiscard]] const BodyPart& part() const { return part_; }
  [[nodiscard]] Box bounds() const { return bounds_of(part_.shape, part_.offset); }
  /// The middle of what lies furthest along the unit `direction`.
  [[nodiscard]] Vec3 tip(Vec3 direction) const;

 private:
  BodyPart part_;
  std::shared_ptr<const BodyOutline> outline_;
};

/// Whether the points are all the corners of their own bounds, and no others.
bool fill_their_bounds(std::span<const Vec3> points);

/// At most `kMostHullPoints` of them, on their hull and spread over it.
std::vector<Vec3> outermost_points(std::span<const Vec3> points, int dims);

}  // namespace feelbench::live
