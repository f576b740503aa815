#pragma once

#include <array>
#include <optional>
#include <vector>

#include "feelbench/base/time.hpp"
#include "feelbench/base/vec.hpp"

namespace feelbench {

/// For a recording with no `teleported`: 1 in each row that the body reached by a leap of `least`
/// or more, far beyond its speed just before and just after.
std::vector<double> guess_teleports(const std::vector<Ticks>& times, const std::vector<Vec3>& path,
                                    double least);

/// What the physics did in each row of a recording that is drawn at another rate.
struct SteppedMotion {
  std::vector<double> times;  ///< Of the last step, in ticks.
  std::array<std::vector<double>, 3> velocity;
};

/// Gives nothing for a body that moves in every frame. `teleports` may be empty.
std::optional<SteppedMotion> find_stepped_motion(const std::vector<Ticks>& times,
                                                 const std::vector<Vec3>& path,
                                                 const std::vector<double>& teleports,
                                                 std::optional<double> likely_hz);

}  // namespace feelbench
