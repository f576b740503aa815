#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "feelbench/geometry/box.hpp"

// The forms that shapes take besides boxes and hulls.

namespace feelbench {

/// A sphere, a capsule or a cylinder, about the centre of its bounds: a segment, grown by a disc
/// across it and then by a ball.
struct Round {
  Vec3 axis{};  ///< From its centre to one end of the segment.
  double disc = 0;
  double radius = 0;

  /// Half the size of its bounds.
  [[nodiscard]] Vec3 reach() const;
};

/// A surface of triangles, each of which faces along (b - a) x (c - a). In 2D it is a chain of
/// edges, each written as a triangle whose last two corners are one.
struct Mesh {
  using Triangle = std::array<std::uint32_t, 3>;

  [[nodiscard]] Box bounds() const;

  std::vector<Vec3> vertices{};
  std::vector<Triangle> triangles{};
  bool two_sided = false;
};

/// One triangle of a mesh, or one edge of a chain.
struct Facet {
  std::array<Vec3, 3> corners;
  Vec3 normal;  ///< Zero if it has no area.
  bool two_sided = false;
  bool is_edge = false;
};

Facet facet_of(const Mesh& mesh, std::size_t triangle, int dims);

/// What of its box a body fills: the hull of `corners`, which run from -1 to 1 on each axis so
/// that they scale with the box. Without any, it is an upright cylinder.
struct BodyOutline {
  std::vector<Vec3> corners;
};

/// Turns a point about z, then x, then y, by `degrees`. In 2D, z turns it anticlockwise.
Vec3 turned_by(Vec3 point, Vec3 degrees);

/// The eight corners, or in 2D the four.
std::vector<Vec3> corners_of_box(const Box& box, int dims);
Box bounds_of_points(const std::vector<Vec3>& points);

}  // namespace feelbench
