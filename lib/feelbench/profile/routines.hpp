#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/profile/profile.hpp"

namespace feelbench::profiling {

/// A stretch of play that puts one side of an actor's feel to work.
struct Routine {
  std::string name;
  std::string description;
  Trial trial;
  /// If it tries an input that has no role: the same without that input.
  std::optional<Trial> plain{};
  /// Whether it is worth keeping only if it shows a parameter that no earlier one does.
  bool is_spare = false;
};

/// Between them they use each of the actor's inputs, on the ground, in the air and at a wall.
std::vector<Routine> plan_routines(const Subject& subject, const Profile& profile);

}  // namespace feelbench::profiling
