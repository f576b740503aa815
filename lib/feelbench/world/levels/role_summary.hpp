#pragma once

#include "feelbench/world/levels/roles.hpp"

namespace feelbench::levels {

/// What was taken for `ground`, `one_way`, `slope`, `ladder`, `hazard` and other `trigger`s: for
/// each, a list of {layer, label, cells, objects}.
Json summarise_roles(const Level& level, const Roles& roles);

/// What looks like one of those, but is not: a list of {looks_like, taken_as, layer, label, cells,
/// objects}. What the scenario or the level leaves out on purpose is not listed.
Json summarise_unused(const Level& level, const Roles& roles);

}  // namespace feelbench::levels
