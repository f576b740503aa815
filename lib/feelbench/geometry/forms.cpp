#include "feelbench/geometry/forms.hpp"

#include <algorithm>
#include <cmath>

#include "feelbench/base/maths.hpp"

namespace feelbench {

Vec3 Round::reach() const {
  const Vec3 along = normalize(axis);
  Vec3 half;
  for (int part = 0; part < 3; ++part) {
    const double across = std::sqrt(std::max(0.0, 1 - along[part] * along[part]));
    half[part] = std::abs(axis[part]) + disc * across + radius;
  }
  return half;
}

Box Mesh::bounds() const { return bounds_of_points(vertices); }

Facet facet_of(const Mesh& mesh, std::size_t triangle, int dims) {
  const Mesh::Triangle& indices = mesh.triangles[triangle];
  const Vec3 a = mesh.vertices[indices[0]];
  const Vec3 b = mesh.vertices[indices[1]];
  const Vec3 c = mesh.vertices[indices[2]];
  const Vec3 across = cross(b - a, dims == 2 ? Vec3{0, 0, 1} : c - a);
  // Rounding alone would decide which way a thinner sliver faces.
  const bool sliver =
      dims == 3 && length_squared(across) <= 1e-22 * length_squared(b - a) * length_squared(c - a);
  return {{a, b, c}, sliver ? Vec3{} : normalize(across), mesh.two_sided, dims == 2};
}

Vec3 turned_by(Vec3 point, Vec3 degrees) {
  for (const int axis : {2, 0, 1}) {
    const Vec3 turn = direction_of(degrees[axis], 2);
    const double from = point[(axis + 1) % 3];
    const double towards = point[(axis + 2) % 3];
    point[(axis + 1) % 3] = from * turn.x - towards * turn.y;
    point[(axis + 2) % 3] = from * turn.y + towards * turn.x;
  }
  return point;
}

std::vector<Vec3> corners_of_box(const Box& box, int dims) {
  std::vector<Vec3> corners(dims == 2 ? 4 : 8, box.min);
  for (std::size_t corner = 0; corner < corners.size(); ++corner) {
    for (int axis = 0; axis < dims; ++axis) {
      if (((corner >> axis) & 1U) != 0) corners[corner][axis] = box.max[axis];
    }
  }
  return corners;
}

Box bounds_of_points(const std::vector<Vec3>& points) {
  Box bounds{points.front(), points.front()};
  for (const Vec3 point : points) bounds = bounds.joined({point, point});
  return bounds;
}

}  // namespace feelbench
