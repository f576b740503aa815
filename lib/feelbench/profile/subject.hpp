#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/base/maths.hpp"
#include "feelbench/measures/profile_figures.hpp"
#include "feelbench/profile/controls.hpp"

namespace feelbench::profiling {

/// Thrown where controls that were found with other parameter values no longer hold.
struct StaleControls {};

/// An actor in its arena, with its controls known.
struct Subject {
  /// Fails with `StaleControls` if a trial that starts on the floor does not find it at rest.
  [[nodiscard]] const Track& play(const Trial& trial) const;

  Arena& arena;
  const Controls& controls;
  bool controls_are_fresh = true;
};

/// A figure's value, or why it has none where that is not plain.
struct Reading {
  double value = kNull;
  std::string note{};
  /// For a window in which a press counts, the trial whose press only just does.
  std::optional<Trial> last_chance{};
};

/// Points of a picture, as x and y.
using Curve = std::vector<std::pair<double, double>>;

}  // namespace feelbench::profiling
