#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// Imports the game of a scenario, whose paths are absolute, and writes its twin to a file.
using TwinMaker = std::function<void(const Json& scenario, const std::string& file)>;

/// The importer is written in Python, so each program says how it gets to that.
void set_twin_maker(TwinMaker maker);

/// The scenario with its game's twin in the place of the game, as if that were `alone`. The twin
/// is made once, and kept in the cache. Fails, with the cause, if there is no faithful one.
Spec twin_of(const Spec& spec);

/// The scenario itself, unless it has a game.
Spec with_copyable_state(const Spec& spec);

/// Plays a twin's input for that many frames in both. Gives whether they `agree`, the `worst`
/// distance between them, and the `frame` in which they part, or null.
Json replay_in_game(const Spec& spec, const Json& timeline, std::int64_t frames);

/// The scenario of the game, alone, with that input of its twin's.
Json game_scenario_with(const Spec& spec, const Json& timeline, std::int64_t frames);

}  // namespace feelbench
