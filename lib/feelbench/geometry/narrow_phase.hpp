#pragma once

#include "feelbench/base/maths.hpp"
#include "feelbench/geometry/shape_set.hpp"

// How one body meets one shape. The shape is grown by the body's core, which leaves a point, the
// feet, to be tested against it, rounded by the body's radius.

namespace feelbench {

inline constexpr Vec3 kUp{0, 1, 0};

/// A box is a core with no radius; a capsule is an upright segment with one.
struct BodyShape {
  Vec3 half;  ///< Of the core.
  double radius = 0;
  double centre = 0;                     ///< Its height above the feet.
  const BodyOutline* outline = nullptr;  ///< If it fills only a part of its box.

  static constexpr BodyShape box(Vec3 size) { return {size * 0.5, 0, size.y * 0.5}; }
  /// It is never lower than it is wide.
  static constexpr BodyShape capsule(double radius, double height) {
    const double centre = std::max(height * 0.5, radius);
    return {{0, centre - radius, 0}, radius, centre};
  }
  /// Half the lesser of its width and its height.
  [[nodiscard]] constexpr double girth() const { return std::min(half.x, half.y) + radius; }
  constexpr bool operator==(const BodyShape&) const = default;
};

constexpr Box bounds_of(const BodyShape& body, Vec3 feet) {
  const Vec3 centre = feet + kUp * body.centre;
  return Box{centre, centre}.grown(body.half).grown(body.radius);
}

/// A shape at one moment, as one body sees it.
struct Obstacle {
  Box core;  ///< Where the feet are if the body's core meets the shape's bounds.
  ShapeId shape = kNoShape;
  ShapeId whole = kNoShape;
  std::int32_t hull = -1;  ///< Negative only if `core` is all that there is to it.
  bool planar = false;     ///< Whether the planes of a hull tell how the body meets it.
  bool one_way = false;
  bool moves = false;
  bool is_shifted = false;  ///< Whether `core` allows for the offset of the body's shape.
};

constexpr Obstacle make_obstacle(const Shape& shape, ShapeId id, const BodyShape& body,
                                 Vec3 offset) {
  const Box core = shape.bounds.moved(offset).grown(body.half).moved({0, -body.centre, 0});
  const bool plain = body.outline == nullptr;
  return {core,
          id,
          shape.whole,
          plain ? shape.hull : 0,
          plain && shape.form == Form::hull,
          (shape.tags & kOneWayTag) != 0,
          shape.track >= 0};
}

/// The shortest way between a body and a shape, or out of it.
struct Gap {
  double size = 0;  ///< Negative if they overlap.
  Vec3 normal;      ///< Towards the body.
  int span = 2;     ///< Of the shape's nearest part, at most: 0 a corner, 1 an edge, 2 a face.
};

/// Where a moving body first touches a shape.
struct Hit {
  double fraction = kInfinity;  ///< Of the motion.
  Vec3 normal{};
  ShapeId shape = kNoShape;
  bool inside = false;  ///< It overlapped the shape from the start; `normal` is the way out.

  [[nodiscard]] bool found() const { return shape != kNoShape; }
};

/// A flat side of a shape.
struct Face {
  Vec3 normal;
  double top = 0;  ///< The height of its highest corner.
};

/// `point` is the feet, from the centre of the hull's obstacle. If the gap is over `enough`, the
/// result may be any lower bound that is too.
Gap hull_gap(const Hull& hull, const BodyShape& body, Vec3 point, double enough);

inline Gap box_gap(const Box& core, Vec3 feet, double radius) {
  const Vec3 apart = feet - highest_parts(core.min, lowest_parts(feet, core.max));
  const double squared = length_squared(apart);
  if (squared > 0) {
    const double size = std::sqrt(squared);
    return {size - radius, apart / size};
  }
  Gap out{feet.y - core.max.y, kUp};
  const auto consider = [&](double past, Vec3 normal) {
    if (past > out.size) out = {past, normal};
  };
  consider(feet.x - core.max.x, {1, 0, 0});
  consider(core.min.x - feet.x, {-1, 0, 0});
  consider(feet.z - core.max.z, {0, 0, 1});
  consider(core.min.z - feet.z, {0, 0, -1});
  consider(core.min.y - feet.y, {0, -1, 0});
  out.size -= radius;
  return out;
}

/// As `hull_gap`, for facets, round shapes and bodies with an outline.
Gap general_gap(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body, Vec3 feet,
                double enough);

/// As `hull_gap`, for any obstacle.
inline Gap gap_between(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                       Vec3 feet, double enough) {
  if (obstacle.hull < 0) return box_gap(obstacle.core, feet, body.radius);
  if (!obstacle.planar) return general_gap(shapes, obstacle, body, feet, enough);
  return hull_gap(shapes.hull(obstacle.hull), body, feet - obstacle.core.centre(), enough);
}

/// A body that only touches a shape does not overlap it, unless the body is a point.
inline bool overlap(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                    Vec3 feet) {
  const double gap = gap_between(shapes, obstacle, body, feet, 0).size;
  return gap < 0 || (gap == 0 && body.centre == 0);
}

/// Finds nothing past `limit`, a fraction of the motion. Sliding along a surface is no hit.
Hit sweep_against(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                  Vec3 feet, Vec3 motion, double limit);

/// Of the faces that a body touches at `feet`, the one that most opposes `direction`.
Face face_touched(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                  Vec3 feet, Vec3 normal, Vec3 direction);

/// Of the faces that a capsule would go on to meet within `leeway` of touching a shape at `feet`,
/// the one that most opposes the unit `direction`, if it does so more than those touched. The
/// result's fraction is a distance.
Hit squarer_face(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body, Vec3 feet,
                 Vec3 normal, Vec3 direction, double leeway);

constexpr Vec3 corner_towards(const Box& box, Vec3 direction) {
  return {direction.x > 0 ? box.max.x : box.min.x, direction.y > 0 ? box.max.y : box.min.y,
          direction.z > 0 ? box.max.z : box.min.z};
}

/// How far along `direction` the feet can be while the body still touches the shape.
double reach_along(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                   Vec3 direction);

}  // namespace feelbench
