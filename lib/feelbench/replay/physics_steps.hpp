#pragma once

#include <optional>
#include <vector>

#include "feelbench/base/time.hpp"

namespace feelbench {

/// The fixed steps behind a recording whose rows are frames, drawn at another rate.
struct PhysicsSteps {
  double hz = 0;
  std::vector<int> counts;   ///< For each row, the steps since the row before.
  std::vector<Ticks> times;  ///< For each row, when the last step was due.
};

/// Finds the rate and the phase of the steps that explain a body's uneven progress from row to row.
/// `distances` are those from the row before, and NaN at a teleport. `likely_hz` is tried first.
/// Gives nothing if progress is even, or if no rate explains it.
std::optional<PhysicsSteps> find_physics_steps(const std::vector<Ticks>& times,
                                               const std::vector<double>& distances,
                                               std::optional<double> likely_hz);

}  // namespace feelbench
