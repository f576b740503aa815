#pragma once

#include <array>
#include <optional>
#include <span>

#include "feelbench/geometry/shape_queries.hpp"

// How two convex 2D shapes meet in Godot Physics: by the axis along which they overlap least.

namespace feelbench::godot {

/// A polygon, a segment or a point, which an ellipse may round. Its corners are not its own.
struct Figure {
  [[nodiscard]] bool is_round() const { return across != Vec3{}; }

  std::span<const Vec3> corners;  ///< In order, from `origin`.
  Vec3 origin{};
  Vec3 across{};  ///< The ellipse's two half axes.
  Vec3 along{};
};

/// Holds the corners of a figure that is made on the spot.
using FigureRoom = std::array<Vec3, kMostHullPoints>;

/// What replaces a body's upright shape, about the same centre, if `width` is not 0.
struct ShapePose {
  double width = 0;  ///< Negative if it is mirrored.
  double height = 0;
  double cap_height = 0;  ///< Of each round end.
  double degrees = 0;
};

/// Its origin is measured from the body's feet.
Figure figure_of(const BodyPart& part, const ShapePose& pose, FigureRoom& room);
Figure figure_of(const ShapeQueries& queries, ShapeId id, FigureRoom& room);

Box bounds_around(const Figure& figure);

/// The shortest way for `a`, swept by `motion` and grown by `margin`, to leave `b`. Absent if the
/// two are apart.
std::optional<Vec3> way_apart(const Figure& a, Vec3 motion, double margin, const Figure& b);

/// No smaller share of `motion` brings them together. It is exact unless one is round.
double earliest_meeting(const Figure& a, Vec3 motion, const Figure& b);

/// For each point of contact, the move that takes the point of `a` to that of `b`.
struct Pushes {
  std::array<Vec3, 2> all;
  std::size_t count = 0;
};
Pushes pushes_between(const Figure& a, double margin, const Figure& b);

}  // namespace feelbench::godot
