#pragma once

#include <map>
#include <string>
#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/holders.hpp"

namespace feelbench::godot {

/// A variable that the driver puts into every row.
struct Watch {
  GameVariable variable;
  std::string holder;
  std::string member;
  /// For a state that is an enum: each value's name, by the value as text.
  std::map<std::string, std::string> names{};
};

/// The player's numbers, flags, vectors and texts; those of its parts that the game changes; and as
/// `state`, whichever variable holds that.
std::vector<Watch> choose_watches(const Project& project, const std::vector<Holder>& holders);

}  // namespace feelbench::godot
