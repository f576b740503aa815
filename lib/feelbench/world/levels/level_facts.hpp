#pragma once

#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::levels {

/// What was read, as `feelbench level --json` prints it; docs/levels.md lists the keys. It covers
/// every level, unless `settings` name one.
Json level_facts(const LevelFile& file, const LevelSettings& settings = {.unit = LengthUnit::px});

}  // namespace feelbench::levels
