#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "feelbench/geometry/box.hpp"

namespace feelbench {

inline constexpr std::size_t kMostHullPoints = 256;

/// A convex solid, about the centre of its bounds. It is held in the form that it takes when grown
/// by a box or by an upright segment, so that a body of any size meets it as a point would.
struct Hull {
  /// The solid lies where `dot(normal, p) <= offset`.
  struct Plane {
    Vec3 normal;
    double offset = 0;
    double top = 0;  ///< The height of the highest corner on the plane.
    int span = 0;    ///< What of the solid lies on it: 0 a corner, 1 an edge, 2 a face.
  };

  /// An edge of the solid grown by an upright segment of half-length h. It starts `side * h` above
  /// `start`, and is `length + stretch * h` long.
  struct Edge {
    Vec3 start;
    Vec3 direction;
    double length = 0;
    double side = 0;
    double stretch = 0;
  };

  /// The solid's own faces; then those that growing by a segment adds; then those that a box adds.
  std::vector<Plane> planes;
  std::size_t face_count = 0;
  std::size_t upright_count = 0;  ///< The faces, and the planes that a segment adds.
  std::vector<Edge> edges;
  std::vector<Vec3> corners;  ///< In 2D, anticlockwise.
  Box bounds;                 ///< In the world.
};

/// The corners of the hull of 2D points, anticlockwise.
std::vector<Vec3> polygon_around(std::span<const Vec3> points);

/// Absent if a 3D hull has no volume. A 2D one may be a mere line.
std::optional<Hull> make_hull(std::span<const Vec3> points, int dims);

}  // namespace feelbench
