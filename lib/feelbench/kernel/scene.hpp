#pragma once

#include "feelbench/settings/json.hpp"

namespace feelbench {

struct Model;

/// The facts that no channel tells, for Python's `scene` and saved maps: the clock, the actors with
/// their inputs, the level's markers, and whatever each system adds. Pictures use the draw list.
Json describe_scene(const Model& model);

}  // namespace feelbench
