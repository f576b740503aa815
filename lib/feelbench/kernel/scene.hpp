#pragma once

#include "feelbench/settings/json.hpp"

namespace feelbench {

struct Model;

/// What pictures need to know and no channel tells: the clock, the actors with their inputs, the
/// level's markers, and whatever each system adds.
Json describe_scene(const Model& model);

}  // namespace feelbench
