#pragma once

#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::levels {

/// The role of each element, with what the scenario leaves unsaid worked out from the level. Fails,
/// with the choices, where that could be wrong. In a `side_view` there are platforms and slopes.
Roles assign_roles(const Level& level, const LevelSettings& settings, bool side_view);

}  // namespace feelbench::levels
