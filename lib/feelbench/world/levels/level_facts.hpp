#pragma once

#include "feelbench/world/levels/level.hpp"

namespace feelbench::levels {

/// What was read, as `feelbench level --json` prints it; docs/levels.md lists the keys.
Json level_facts(const LevelFile& file);

}  // namespace feelbench::levels
