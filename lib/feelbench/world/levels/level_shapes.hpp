#pragma once

#include <vector>

#include "feelbench/geometry/box.hpp"
#include "feelbench/world/levels/roles.hpp"

namespace feelbench::levels {

/// What a tile collides with.
enum class TileShapes : std::uint8_t { shapes_or_cell, shapes, cell };

/// Boxes and convex polygons, in a level's pixels.
struct Shapes {
  std::vector<Box> boxes;
  std::vector<Polygon> polygons;
};

/// Where an element's shapes go, if anywhere, and the slope that stands in for them, if any.
struct ShapeTarget {
  Shapes* shapes = nullptr;
  std::optional<Slope> slope{};
};
using ChooseTarget = FunctionRef<ShapeTarget(const Element&)>;

/// Adds the shapes of each element of a level to its target. Cells that adjoin in a row are already
/// one box.
void gather_shapes(const Level& level, TileShapes tiles, ChooseTarget choose, const Place& place);
/// The shapes of the elements that are `chosen`, with each tile filling its cell.
Shapes footprints_of(const Level& level, FunctionRef<bool(const Element&)> chosen,
                     const Place& place);

/// Whether it has a drawn shape that runs from side to side at a slant.
bool has_slanted_shape(const Element& element);

/// All of a level, in its pixels. An infinite map's cells may lie outside the size that it states.
Box level_area(const Level& level);

}  // namespace feelbench::levels
