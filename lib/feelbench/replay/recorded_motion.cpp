#include "feelbench/replay/recorded_motion.hpp"

#include <algorithm>

#include "feelbench/base/maths.hpp"
#include "feelbench/replay/physics_steps.hpp"
#include "feelbench/replay/recording_source.hpp"

namespace feelbench {
namespace {

/// From the row before. A creep counts as none.
std::vector<double> row_distances(const std::vector<Ticks>& times, const std::vector<Vec3>& path) {
  std::vector<double> distances(path.size());
  for (std::size_t row = 1; row < path.size(); ++row) {
    const double moved = distance(path[row], path[row - 1]);
    if (moved > kLeastRecordedSpeed * to_seconds(times[row] - times[row - 1]))
      distances[row] = moved;
  }
  return distances;
}

}  // namespace

std::vector<double> guess_teleports(const std::vector<Ticks>& times, const std::vector<Vec3>& path,
                                    double least) {
  constexpr double kLeap = 5;
  // Long enough to hold a step of the slowest physics.
  constexpr Ticks kAround = kTicksPerSecond / 9;
  const std::vector<double> distances = row_distances(times, path);
  const auto length_of = [&](std::size_t row) { return to_seconds(times[row] - times[row - 1]); };
  std::vector<double> teleports(path.size());
  for (std::size_t row = 1; row < path.size(); ++row) {
    if (distances[row] < least) continue;
    std::size_t first = std::max<std::size_t>(row - 1, 1);
    std::size_t last = std::min(row + 1, path.size() - 1);
    while (first > 1 && times[row - 1] - times[first - 1] < kAround) --first;
    while (last + 1 < path.size() && times[last] - times[row] < kAround) ++last;
    bool stands_out = first < last;
    for (std::size_t other = first; stands_out && other <= last; ++other) {
      // A long frame covers more ground at the same speed.
      const double longer = std::max(1.0, length_of(row) / length_of(other));
      stands_out = other == row || distances[row] > kLeap * distances[other] * longer;
    }
    teleports[row] = stands_out ? 1 : 0;
  }
  return teleports;
}

std::optional<SteppedMotion> find_stepped_motion(const std::vector<Ticks>& times,
                                                 const std::vector<Vec3>& path,
                                                 const std::vector<double>& teleports,
                                                 std::optional<double> likely_hz) {
  std::vector<double> distances = row_distances(times, path);
  for (std::size_t row = 0; row < teleports.size(); ++row) {
    if (teleports[row] != 0) distances[row] = kNull;
  }
  const std::optional<PhysicsSteps> steps = find_physics_steps(times, distances, likely_hz);
  if (!steps) return std::nullopt;
  SteppedMotion motion;
  Vec3 velocity;
  for (std::size_t row = 0; row < path.size(); ++row) {
    if (steps->counts[row] > 0 && !std::isnan(distances[row]))
      velocity = (path[row] - path[row - 1]) * (steps->hz / steps->counts[row]);
    motion.times.push_back(static_cast<double>(steps->times[row]));
    for (int axis = 0; axis < 3; ++axis)
      motion.velocity.at(static_cast<std::size_t>(axis)).push_back(velocity[axis]);
  }
  return motion;
}

}  // namespace feelbench
