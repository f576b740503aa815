#pragma once

#include <vector>

#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/holders.hpp"

namespace feelbench::godot {

/// The statements in the functions of the player's scripts and its children's, with the names that
/// each writes and reads.
std::vector<GameStatement> read_statements(const Project& project,
                                           const std::vector<Holder>& holders);

}  // namespace feelbench::godot
