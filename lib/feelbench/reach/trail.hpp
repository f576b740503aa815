#pragma once

#include <span>
#include <vector>

#include "feelbench/geometry/box.hpp"

namespace feelbench::reach {

inline double distance_from(const Box& box, Vec3 point) {
  return length(highest_parts(highest_parts(box.min - point, point - box.max), {}));
}

/// A target, and perhaps a path that once led there. The way round a wall is often a way further
/// from the target, which a straight line would count against it.
class Trail {
 public:
  explicit Trail(const Box& target = {}, std::span<const Vec3> path = {});

  /// The length of path that is left, and twice the way back to it.
  [[nodiscard]] double way_left(Vec3 feet) const;

 private:
  struct Mark {
    Vec3 point;
    double left = 0;
  };

  Box target_;
  std::vector<Mark> marks_;
};

}  // namespace feelbench::reach
