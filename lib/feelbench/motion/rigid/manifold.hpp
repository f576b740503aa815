#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "feelbench/geometry/shape_queries.hpp"

namespace feelbench {

/// In metres: Box2D wraps each polygon and edge in this, and leaves an overlap of half as much.
inline constexpr double kPolygonSkin = 0.01;

/// Where a 2D body touches a solid, skins included.
struct Manifold {
  struct Point {
    double level = 0;           ///< The feet's place along the normal when this point just touches.
    std::uint32_t feature = 0;  ///< Names the corner and the side that meet here.
  };

  /// Of one point, once the body has moved to `feet`.
  [[nodiscard]] Gap gap_at(std::uint32_t point, Vec3 feet) const {
    if (!pivot) return {dot(normal, feet) - points[point].level, normal};
    return {distance(feet, *pivot) - points[point].level, normalize(feet - *pivot)};
  }

  Vec3 normal;  ///< Towards the body.
  double gap = 0;
  std::uint32_t count = 0;  ///< 0 if they do not touch.
  std::array<Point, 2> points{};
  /// Between two round parts the normal turns about this, and the level is a distance from it.
  std::optional<Vec3> pivot;
};

/// Box2D's narrow phase, for a body that cannot turn.
class PlanarShapes {
 public:
  PlanarShapes(const ShapeQueries& queries, double metre)
      : queries_(queries), skin_(kPolygonSkin * metre) {}

  [[nodiscard]] double slop() const { return skin_ / 2; }
  /// Nothing touches from further away.
  [[nodiscard]] double skins() const { return 2 * skin_; }

  [[nodiscard]] Manifold manifold(const Obstacle& solid, Vec3 feet) const;
  /// The share of `motion` after which the body is three slops deep in the skins, give or take a
  /// quarter of one. Absent if it never is, or if it starts inside the solid itself.
  [[nodiscard]] std::optional<double> time_of_impact(const Obstacle& solid, Vec3 feet,
                                                     Vec3 motion) const;

 private:
  const ShapeQueries& queries_;
  double skin_;
};

}  // namespace feelbench
