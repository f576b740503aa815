#include "feelbench/geometry/hull.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

constexpr std::array<Vec3, 3> kHullAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
/// Unit vectors that differ by less are one direction.
constexpr double kSameDirection = 1e-9;

/// An edge of the solid, with the normals of the faces that meet in it.
struct Crease {
  Vec3 from;
  Vec3 to;
  Vec3 left;
  Vec3 right;
};

Vec3 any_perpendicular(Vec3 unit) {
  return normalize(cross(unit, kHullAxes[std::abs(unit.x) < 0.5 ? 0 : 1]));
}

/// Points about the centre of their bounds.
class Cloud {
 public:
  explicit Cloud(std::span<const Vec3> points) : bounds_{points.front(), points.front()} {
    for (const Vec3 point : points) bounds_ = bounds_.joined({point, point});
    for (const Vec3 point : points) points_.push_back(point - bounds_.centre());
    tolerance_ = 1e-9 * length(bounds_.size()) + 1e-14 * length(bounds_.centre());
  }

  [[nodiscard]] const Box& bounds() const { return bounds_; }

  [[nodiscard]] double support(Vec3 normal) const {
    double furthest = -kInfinity;
    for (const Vec3 point : points_) furthest = std::max(furthest, dot(normal, point));
    return furthest;
  }

  /// The corners that lie furthest along `normal`, anticlockwise about it.
  [[nodiscard]] std::vector<Vec3> outline(Vec3 normal) const {
    const double level = support(normal) - tolerance_;
    std::vector<Vec3> flat;
    for (const Vec3 point : points_) {
      if (dot(normal, point) >= level) flat.push_back(point);
    }
    // Sorting along a slanted line keeps rounding from shuffling the points of an upright side.
    const Vec3 across = any_perpendicular(normal);
    const Vec3 along = across + cross(normal, across) * 0.318309886;
    std::sort(flat.begin(), flat.end(), [&](Vec3 a, Vec3 b) {
      return std::tuple(dot(a, along), a.x, a.y, a.z) < std::tuple(dot(b, along), b.x, b.y, b.z);
    });
    if (distance(flat.front(), flat.back()) <= tolerance_) return {flat.front()};
    std::vector<Vec3> corners = chain(flat, normal);
    std::reverse(flat.begin(), flat.end());
    for (const Vec3 corner : chain(flat, normal)) corners.push_back(corner);
    return corners;
  }

  /// Tips a supporting plane about a line in it until it meets another point.
  [[nodiscard]] std::optional<Vec3> tip(Vec3 normal, Vec3 pivot, Vec3 axis) const {
    const Vec3 outward = cross(axis, normal);
    std::optional<Vec3> tipped;
    double steepest = -kInfinity;
    for (const Vec3 point : points_) {
      const double below = dot(normal, pivot - point);
      const double beyond = dot(outward, point - pivot);
      if (below <= 2 * tolerance_ || beyond / below <= steepest) continue;
      steepest = beyond / below;
      tipped = normalize(outward * below + normal * beyond);
    }
    return tipped;
  }

 private:
  /// One side of Andrew's monotone chain, less its last point.
  [[nodiscard]] std::vector<Vec3> chain(const std::vector<Vec3>& sorted, Vec3 normal) const {
    std::vector<Vec3> kept;
    for (const Vec3 point : sorted) {
      while (kept.size() >= 2) {
        const Vec3 base = kept[kept.size() - 2];
        const double turn = dot(normal, cross(kept.back() - base, point - base));
        if (turn > tolerance_ * distance(point, base)) break;
        kept.pop_back();
      }
      kept.push_back(point);
    }
    kept.pop_back();
    return kept;
  }

  Box bounds_;
  std::vector<Vec3> points_;
  double tolerance_ = 0;
};

struct Skeleton {
  std::vector<Vec3> faces;
  std::vector<Crease> creases;
};

Skeleton polygon_skeleton(const Cloud& cloud) {
  Skeleton skeleton;
  const std::vector<Vec3> corners = cloud.outline(kHullAxes[2]);
  for (std::size_t i = 0; corners.size() > 1 && i < corners.size(); ++i) {
    const Vec3 next = corners[(i + 1) % corners.size()];
    const Vec3 normal = normalize(cross(next - corners[i], kHullAxes[2]));
    skeleton.faces.push_back(normal);
    skeleton.creases.push_back({corners[i], next, normal, normal});
  }
  return skeleton;
}

std::optional<Vec3> first_face(const Cloud& cloud) {
  std::optional<Vec3> normal = kHullAxes[1];
  for (int tips = 0; normal && tips < 3; ++tips) {
    const std::vector<Vec3> corners = cloud.outline(*normal);
    if (corners.size() > 2) return normal;
    const Vec3 axis =
        corners.size() == 2 ? normalize(corners[1] - corners[0]) : any_perpendicular(*normal);
    normal = cloud.tip(*normal, corners[0], axis);
  }
  return std::nullopt;
}

/// Gift wrapping a whole face at a time, so that coplanar points need no special care.
std::optional<Skeleton> polyhedron_skeleton(const Cloud& cloud) {
  const std::optional<Vec3> first = first_face(cloud);
  if (!first) return std::nullopt;
  Skeleton skeleton{{*first}, {}};
  std::vector<Vec3>& faces = skeleton.faces;
  for (std::size_t face = 0; face < faces.size(); ++face) {
    const Vec3 normal = faces[face];
    const std::vector<Vec3> corners = cloud.outline(normal);
    for (std::size_t i = 0; corners.size() > 1 && i < corners.size(); ++i) {
      const Vec3 next = corners[(i + 1) % corners.size()];
      const auto beside = cloud.tip(normal, corners[i], normalize(next - corners[i]));
      if (!beside || faces.size() > 4 * kMostHullPoints) return std::nullopt;
      const auto known = std::find_if(faces.begin(), faces.end(), [&](Vec3 other) {
        return distance(other, *beside) < kSameDirection;
      });
      if (known - faces.begin() < static_cast<std::ptrdiff_t>(face)) continue;
      if (known == faces.end()) faces.push_back(*beside);
      skeleton.creases.push_back({corners[i], next, normal, *beside});
    }
  }
  return skeleton;
}

/// Makes parts that are zero but for rounding exactly so, so that a wall is upright.
Vec3 tidy(Vec3 normal) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(normal[axis]) < 1e-12) normal[axis] = 0;
  }
  return normalize(normal);
}

void add_plane(Hull& hull, const Cloud& cloud, Vec3 normal) {
  normal = tidy(normal);
  for (const Hull::Plane& plane : hull.planes) {
    if (distance(plane.normal, normal) < kSameDirection) return;
  }
  const std::vector<Vec3> corners = cloud.outline(normal);
  double top = -kInfinity;
  for (const Vec3 corner : corners) top = std::max(top, corner.y);
  const int span = static_cast<int>(std::min<std::size_t>(corners.size(), 3)) - 1;
  hull.planes.push_back({normal, cloud.support(normal), top, span});
}

/// Growing along an axis turns each edge of the silhouette seen along it into a face.
void add_bevels(Hull& hull, const Cloud& cloud, const Skeleton& skeleton, int axis, int dims) {
  if (dims == 2) {
    add_plane(hull, cloud, kHullAxes[1 - axis]);
    add_plane(hull, cloud, -kHullAxes[1 - axis]);
    return;
  }
  for (const Crease& crease : skeleton.creases) {
    const double left = crease.left[axis];
    const double right = crease.right[axis];
    if (std::min(left, right) > -kSameDirection || std::max(left, right) < kSameDirection) continue;
    const Vec3 normal = normalize(cross(crease.to - crease.from, kHullAxes[axis]));
    const Vec3 outward = crease.left * std::abs(right) + crease.right * std::abs(left);
    add_plane(hull, cloud, dot(normal, outward) < 0 ? -normal : normal);
  }
}

void add_edges(Hull& hull, const Skeleton& skeleton) {
  struct Corner {
    Vec3 point;
    bool faces_up = false;
    bool faces_down = false;
    bool on_post = false;  ///< An upright edge, stretched, covers it already.
  };
  std::vector<Corner> corners;
  for (const Crease& crease : skeleton.creases) {
    const bool up = std::max(crease.left.y, crease.right.y) > kSameDirection;
    const bool down = std::min(crease.left.y, crease.right.y) < -kSameDirection;
    const Vec3 direction = normalize(crease.to - crease.from);
    const double span = distance(crease.from, crease.to);
    if (up) hull.edges.push_back({crease.from, direction, span, 1, 0});
    if (down) hull.edges.push_back({crease.from, direction, span, -1, 0});
    if (!up && !down) {
      hull.edges.push_back({direction.y > 0 ? crease.from : crease.to, kHullAxes[1], span, -1, 2});
    }
    for (const Vec3 point : {crease.from, crease.to}) {
      auto corner = std::find_if(corners.begin(), corners.end(),
                                 [&](const Corner& known) { return known.point == point; });
      if (corner == corners.end()) corner = corners.insert(corner, {point});
      corner->faces_up |= std::max(crease.left.y, crease.right.y) > -kSameDirection;
      corner->faces_down |= std::min(crease.left.y, crease.right.y) < kSameDirection;
      corner->on_post |= !up && !down;
    }
  }
  for (const Corner& corner : corners) {
    if (corner.faces_up && corner.faces_down && !corner.on_post) {
      hull.edges.push_back({corner.point, kHullAxes[1], 0, -1, 2});
    }
  }
}

}  // namespace

std::vector<Vec3> polygon_around(std::span<const Vec3> points) {
  const Cloud cloud(points);
  std::vector<Vec3> corners = cloud.outline(kHullAxes[2]);
  for (Vec3& corner : corners) corner += cloud.bounds().centre();
  return corners;
}

std::optional<Hull> make_hull(std::span<const Vec3> points, int dims) {
  const Cloud cloud(points);
  const std::optional<Skeleton> skeleton =
      dims == 2 ? polygon_skeleton(cloud) : polyhedron_skeleton(cloud);
  if (!skeleton) return std::nullopt;

  Hull hull;
  hull.bounds = cloud.bounds();
  for (const Vec3 normal : skeleton->faces) add_plane(hull, cloud, normal);
  hull.face_count = hull.planes.size();
  add_bevels(hull, cloud, *skeleton, 1, dims);
  hull.upright_count = hull.planes.size();
  add_bevels(hull, cloud, *skeleton, 0, dims);
  if (dims == 3) {
    add_bevels(hull, cloud, *skeleton, 2, dims);
    for (const Vec3 axis : kHullAxes) {
      add_plane(hull, cloud, axis);
      add_plane(hull, cloud, -axis);
    }
  }
  add_edges(hull, *skeleton);
  for (const Crease& crease : skeleton->creases) {
    for (const Vec3 corner : {crease.from, crease.to}) {
      if (std::find(hull.corners.begin(), hull.corners.end(), corner) == hull.corners.end()) {
        hull.corners.push_back(corner);
      }
    }
  }
  return hull;
}

}  // namespace feelbench
