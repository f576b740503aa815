#include "feelbench/reach/trail.hpp"

#include <algorithm>

namespace feelbench::reach {
namespace {

constexpr std::size_t kMostMarks = 32;

}  // namespace

Trail::Trail(const Box& target, std::span<const Vec3> path) : target_(target) {
  const std::size_t stride = 1 + path.size() / kMostMarks;
  for (std::size_t back = 0; back < path.size(); back += stride) {
    const Vec3 point = path[path.size() - 1 - back];
    const double left = marks_.empty() ? distance_from(target, point)
                                       : marks_.back().left + distance(point, marks_.back().point);
    marks_.push_back({point, left});
  }
}

double Trail::way_left(Vec3 feet) const {
  if (marks_.empty()) return distance_from(target_, feet);
  double least = 2 * distance_from(target_, feet);
  for (const Mark& mark : marks_) {
    if (mark.left >= least) break;
    least = std::min(least, mark.left + 2 * distance(feet, mark.point));
  }
  return least;
}

}  // namespace feelbench::reach
