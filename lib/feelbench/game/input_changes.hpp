#pragma once

#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/game/game.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench {

struct Actor;
struct Model;
struct OtherInput;

/// What the game's inputs do in a run of the model, after any shaping. The common inputs `move` and
/// `jump` press the `controls`, which are {role: {input: value}} and asked for only if needed.
std::vector<GamePlay::Change> input_changes(const Model& model, const Actor& actor,
                                            const GameInfo& game, FunctionRef<Json()> controls,
                                            const OtherInput* other = nullptr);

}  // namespace feelbench
