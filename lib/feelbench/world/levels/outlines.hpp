#pragma once

#include <vector>

#include "feelbench/geometry/box.hpp"
#include "feelbench/world/levels/level.hpp"

// Where a level's objects and tiles lie, in its pixels. An isometric level is seen from above.

namespace feelbench::levels {

Vec3 offset_of(const Level& level, const Layer& layer);

/// The convex pieces of an object, before its layer's offset; none for a point or a text. With
/// `own_shapes`, a tile object that has collision shapes gives those in place of its frame.
std::vector<Polygon> object_pieces(const Level& level, const Object& object, bool own_shapes);
/// Around all of an object, before its layer's offset.
Box object_bounds(const Level& level, const Object& object);

/// The convex pieces of a tile's collision shapes, from the top left of a cell that holds `value`.
std::vector<Polygon> tile_pieces(const Layer& layer, std::uint32_t value);

}  // namespace feelbench::levels
