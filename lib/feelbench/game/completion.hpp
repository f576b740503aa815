#pragma once

#include <string>

#include "feelbench/game/game.hpp"
#include "feelbench/scenario/game_settings.hpp"

namespace feelbench {

/// A scenario with all that its game decides written in: `dims`, `unit`, the clock's rates, the
/// parameters, the actor's body and the game's camera.
struct CompletedScenario {
  /// Fails where the scenario says otherwise than the game, or asks what a game cannot do.
  CompletedScenario(const Json& written, const GameSettings& settings, const GameInfo& game);

  Json document;
  std::string camera;  ///< Empty if the game has none.
};

}  // namespace feelbench
