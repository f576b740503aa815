#pragma once

#include <memory>
#include <string_view>

#include "feelbench/game/game.hpp"
#include "feelbench/scenario/game_settings.hpp"

namespace feelbench {

struct Actor;

/// Plays real games for scenarios that have `game`.
const GameBinder& real_game_binder();

/// The game that a document names, which is opened once for each `files`.
std::shared_ptr<const Game> open_game(const Json& document, FileStore& files);

/// The game that moves one of the model's actors; null if there is none.
const Game* game_of(const Model& model);

/// Whether it is this actor that a game moves.
bool is_games(const Model& model, const Actor& actor);

/// Fails if the model has a game. `work` is what would copy its state, such as "a search".
void refuse_game(const Model& model, std::string_view work);

}  // namespace feelbench
