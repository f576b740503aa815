#pragma once

#include <string>
#include <vector>

#include "feelbench/game/godot/project.hpp"

namespace feelbench::godot {

/// Whether a script, which may be null, asks for input or listens to it.
bool reads_input(const GdScript* script);

/// The paths of the scenes that have a body which reads input, or that hold or make such a scene.
/// First come those that the game gets to soonest from its start, and last the player's own.
std::vector<std::string> scenes_with_a_player(const Project& project);

/// Those of them that can stand in for a main scene that has none: the ones that the game leads to,
/// or all if they share one player.
std::vector<std::string> stand_ins_for_main_scene(const Project& project);

}  // namespace feelbench::godot
