#include "feelbench/profile/falling.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace feelbench::profiling {
namespace {

constexpr double kFirstDrop = 2;
constexpr double kLongestDrop = 16;

/// The drop ends on the floor, as a game may end the life of a player who is far below it.
const Track& drop(const Subject& subject, double height, double seconds) {
  return subject.play({.frames = subject.arena.frames(seconds), .height = height});
}

}  // namespace

double allowed_height(const Subject& subject, double wanted) {
  const double floor = subject.controls.staging.origin.y;
  for (double height = std::ceil(wanted); height > subject.arena.size();
       height = std::floor(height / 2)) {
    try {
      const Track& track = drop(subject, height, kFirstDrop);
      const bool stays_put =
          std::abs(track.y(2) - floor - height) < subject.arena.size() + height / 100;
      if (stays_put && track.y(track.last()) < track.y(2) - height_tolerance(track)) return height;
    } catch (const Error&) {
      if (height < 4 * subject.arena.size()) throw;
    }
  }
  return 0;
}

Reading fall_speed(const Subject& subject) {
  if (!subject.controls.falls && !subject.controls[Role::jump]) return {};
  const double floor = subject.controls.staging.origin.y;
  double height = allowed_height(subject, subject.arena.reach());
  if (height == 0) return {};
  const bool has_ceiling = height < subject.arena.reach();
  for (double seconds = kFirstDrop;; seconds *= 2) {
    const Track& track = drop(subject, height, seconds);
    const auto is_low = [&](Frame row) { return track.y(row) < floor + subject.arena.size(); };
    const Frame end = std::max<Frame>(track.first(0, is_low).value_or(track.last() + 1) - 1, 0);
    const std::vector<Vec3> velocities = track.velocities(0, {0, 1, 0});
    const auto steady = steady_speed(velocities, 0, std::max<Frame>(end, 2));
    if (steady && *steady > 0) return {*steady};
    if (steady) return {kNull, "Something other than the floor ends a long drop."};
    if (has_ceiling && end < track.last())
      return {kNull,
              "It is still gaining speed at the end of the longest drop that the game allows."};
    if (seconds >= kLongestDrop) {
      // With no drag, a fall is half as fast at half its time.
      const double halfway = length(velocities[static_cast<std::size_t>(end / 2)]) /
                             length(velocities[static_cast<std::size_t>(end)]);
      if (!(halfway > 0.55)) return {kNull, "Nothing limits the speed of its fall."};
      if (halfway < 0.9 || seconds > 2 * kLongestDrop)
        return {kNull, fmt::format("Drag slows its fall, which has not levelled off after {:g} s.",
                                   seconds)};
    }
    // Twice the time is at most four times the fall.
    const double stretch =
        2.0 * static_cast<double>(track.last()) / static_cast<double>(std::max<Frame>(end, 1));
    if (!has_ceiling)
      height = std::max(height, std::ceil(1.1 * stretch * stretch * (track.y(0) - track.y(end))));
  }
}

}  // namespace feelbench::profiling
