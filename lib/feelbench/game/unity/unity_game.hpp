#pragma once

#include <memory>

#include "feelbench/game/game.hpp"
#include "feelbench/scenario/game_settings.hpp"

namespace feelbench::unity {

/// Compiles the project's scripts, unless the cache has them, and plays the scene's first moments
/// to learn about the player.
std::unique_ptr<Game> open_game(const GameSettings& settings, FileStore& files);

}  // namespace feelbench::unity
