#pragma once

#include <map>

#include "feelbench/world/levels/level_world.hpp"

namespace feelbench::levels {

/// Boxes and convex polygons, in a level's pixels.
struct Shapes {
  std::vector<Box> boxes;
  std::vector<Polygon> polygons;
};

/// Says which `Shapes` a part belongs in, if any.
using Sorter = FunctionRef<Shapes*(const Part&)>;

/// Adds the shapes of each part of a level to those that `sorter` names. Cells that adjoin in a row
/// are already one box.
void gather_shapes(const Level& level, TileShapes tiles, Sorter sorter, const Place& place);

/// Walls where solids are, and terrain costs. Null if it would have no cells, or too many.
struct LevelGrid {
  std::shared_ptr<Grid> grid;
  Box area{};  ///< In the level's pixels.
};
LevelGrid make_grid(const Level& level, const LevelSettings& settings, const Roles& roles,
                    Vec3 cell_size);

}  // namespace feelbench::levels
