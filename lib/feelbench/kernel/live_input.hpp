#pragma once

#include <string_view>

#include "feelbench/kernel/input.hpp"

namespace feelbench {

/// An actor's input, for play from outside the timeline. Fails, with the nearest name, if there is
/// none.
const InputChannel& find_input(const Model& model, std::string_view actor, std::string_view name);

/// Holds an input until this or the timeline changes it. Fails unless the value is finite.
void hold_input(const InputChannel& input, Vec3 value, State& state);

}  // namespace feelbench
