#pragma once

#include <string>
#include <vector>

#include "feelbench/reach/reach.hpp"

// A game is searched on its twin, and the routes that are found are then played in the engine.
// Each of these adds `engine` to the report, and does nothing for a scenario with no game.

namespace feelbench::reach {

/// The solution becomes a scenario of the game. It is dropped if the game does not follow it.
void confirm_goal(const Spec& spec, ReachAnswer& answer);
/// Plays the old routes to what is lost.
void confirm_map(const Spec& spec, Json& report);
void describe_confirmation(std::vector<std::string>& lines, const Json& report);

}  // namespace feelbench::reach
