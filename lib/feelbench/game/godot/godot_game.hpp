#pragma once

#include <memory>

#include "feelbench/base/files.hpp"
#include "feelbench/game/game.hpp"
#include "feelbench/scenario/game_settings.hpp"

namespace feelbench::godot {

/// Starts the scene once, to learn what it holds. The project is read once for each `files`.
std::unique_ptr<Game> open_game(const GameSettings& settings, FileStore& files);

}  // namespace feelbench::godot
