#pragma once

#include <memory>

#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::levels {

/// Walls where solids are, and terrain costs. Null if it would have no cells, or too many.
struct LevelGrid {
  std::shared_ptr<Grid> grid;
  Box area{};  ///< In the level's pixels.
};
LevelGrid make_grid(const Level& level, const LevelSettings& settings, const Roles& roles,
                    Vec3 cell_size);

}  // namespace feelbench::levels
