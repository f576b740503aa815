#pragma once

#include <vector>

#include "feelbench/geometry/box.hpp"
#include "feelbench/world/levels/level.hpp"

// Where a level's objects and tiles lie, in its pixels. An isometric level is seen from above.

namespace feelbench::levels {

Vec3 offset_of(const Level& level, const Layer& layer);

/// The convex polygons of an object, before its layer's offset; none for a point or a text. With
/// `shape`, one of a tile object's collision shapes stands in for its frame.
std::vector<Polygon> object_polygons(const Level& level, const Object& object, const Object* shape);
/// Around all of an object, before its layer's offset.
Box object_bounds(const Level& level, const Object& object);

/// One of a tile's collision shapes, from the top left of a cell that holds `value`.
std::vector<Polygon> tile_polygons(const Layer& layer, std::uint32_t value, const Object& shape);

/// What lies under a surface with these heights, as shares of `frame`, mirrored by a tile's flips.
std::vector<Polygon> slope_polygons(double left, double right, std::uint32_t flips,
                                    const Box& frame);

}  // namespace feelbench::levels
