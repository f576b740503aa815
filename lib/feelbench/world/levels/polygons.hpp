#pragma once

#include <optional>
#include <vector>

#include "feelbench/geometry/box.hpp"
#include "feelbench/world/levels/level.hpp"

// Flat shapes, cut and joined into the boxes and convex polygons that a world is made of.

namespace feelbench::levels {

/// Convex polygons that cover `outline` exactly, parted by upright cuts. A convex outline stays
/// whole. Fails at `place` if it crosses itself.
std::vector<Polygon> convex_decomposition(const Polygon& outline, const Place& place);

/// `polygon` must have a point.
Box bounds_of(const Polygon& polygon);
Polygon corners_of(const Box& box);
/// The box that a convex polygon is, if it is one.
std::optional<Box> as_box(const Polygon& convex);
/// Its edge counts as inside.
bool covers(const Polygon& convex, Vec3 point);

/// Joins boxes that make up a larger one: along rows first, so that floors have few seams.
void merge_boxes(std::vector<Box>& boxes, bool across_rows);
/// Grows `box` over `next` if that starts within it along `axis`, and is level with it.
bool extend_box(Box& box, const Box& next, int axis);

}  // namespace feelbench::levels
