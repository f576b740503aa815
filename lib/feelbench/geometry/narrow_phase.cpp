#include "feelbench/geometry/narrow_phase.hpp"

#include <span>

#include "feelbench/geometry/approach.hpp"
#include "feelbench/geometry/convex_pair.hpp"
#include "feelbench/geometry/facets.hpp"

namespace feelbench {
namespace {

/// As a share of the radius: a point this near a face's plane lies on it.
constexpr double kOnFace = 1e-6;

/// The planes that bound the hull once it is grown by the body's core.
std::span<const Hull::Plane> planes_for(const Hull& hull, const BodyShape& body) {
  return {hull.planes.data(), body.radius > 0 ? hull.upright_count : hull.planes.size()};
}

double height_over(const Hull::Plane& plane, Vec3 half, Vec3 point) {
  return dot(plane.normal, point) - plane.offset - dot(magnitudes(plane.normal), half);
}

/// The shortest way to `point` from an edge.
Vec3 apart_from(const Hull::Edge& edge, const BodyShape& body, Vec3 point) {
  Vec3 apart = point - edge.start;
  apart.y -= edge.side * body.half.y;
  const double span = edge.length + edge.stretch * body.half.y;
  return apart - edge.direction * clamp(dot(apart, edge.direction), 0, span);
}

Gap nearest_edge(const Hull& hull, const BodyShape& body, Vec3 point) {
  Vec3 shortest;
  double least = kInfinity;
  for (const Hull::Edge& edge : hull.edges) {
    const Vec3 apart = apart_from(edge, body, point);
    const double squared = length_squared(apart);
    if (squared < least) {
      least = squared;
      shortest = apart;
    }
  }
  const double size = std::sqrt(least);
  return {size - body.radius, shortest / size, 1};
}

/// The part of a line that is behind every plane given so far.
class Crossing {
 public:
  /// False once nothing is left.
  bool clip(Vec3 normal, double height, double closing) {
    if (closing == 0) return height < 0;
    const double fraction = height / closing;
    if (closing < 0) {
      leaves_ = std::min(leaves_, fraction);
    } else if (fraction > enters_) {
      enters_ = fraction;
      normal_ = normal;
    }
    return enters_ < leaves_ && leaves_ > 0;
  }

  [[nodiscard]] Hit hit(ShapeId shape, double limit) const {
    return enters_ <= limit ? Hit{std::max(enters_, 0.0), normal_, shape, enters_ < 0} : Hit{};
  }

 private:
  double enters_ = -kInfinity;
  double leaves_ = kInfinity;
  Vec3 normal_;
};

Hit pierce_box(const Obstacle& obstacle, Vec3 feet, Vec3 motion, double limit) {
  const Box& core = obstacle.core;
  Crossing crossing;
  // Upright first, so that meeting a corner exactly counts as landing on it.
  const bool meets = crossing.clip({0, 1, 0}, feet.y - core.max.y, -motion.y) &&
                     crossing.clip({0, -1, 0}, core.min.y - feet.y, motion.y) &&
                     crossing.clip({1, 0, 0}, feet.x - core.max.x, -motion.x) &&
                     crossing.clip({-1, 0, 0}, core.min.x - feet.x, motion.x) &&
                     crossing.clip({0, 0, 1}, feet.z - core.max.z, -motion.z) &&
                     crossing.clip({0, 0, -1}, core.min.z - feet.z, motion.z);
  return meets ? crossing.hit(obstacle.shape, limit) : Hit{};
}

Hit pierce_hull(const Hull& hull, ShapeId shape, Vec3 half, Vec3 point, Vec3 motion, double limit) {
  Crossing crossing;
  for (const Hull::Plane& plane : hull.planes) {
    const double closing = -dot(plane.normal, motion);
    if (!crossing.clip(plane.normal, height_over(plane, half, point), closing)) return {};
  }
  return crossing.hit(shape, limit);
}

Face box_face(const Box& core, const BodyShape& body, Vec3 normal, Vec3 direction) {
  Face face{normal, core.max.y - body.half.y + body.centre};
  double opposed = -kInfinity;
  for (const int axis : {1, 0, 2}) {
    const double sense = sign(normal[axis]);
    if (sense == 0 || -sense * direction[axis] <= opposed) continue;
    opposed = -sense * direction[axis];
    face.normal = axis_normal(axis, sense);
  }
  return face;
}

/// `touch` is where the side of a capsule, at its centre's height, is level with the contact.
const Hull::Plane* capsule_face(const Hull& hull, const BodyShape& body, Vec3 touch, Vec3 normal,
                                Vec3 direction) {
  const std::span<const Hull::Plane> faces(hull.planes.data(), hull.face_count);
  const double slack = body.radius * kOnFace;
  // A cap touches at a point; the straight side may touch along a line, which the faces trim.
  double low = normal.y < -kArrived ? body.half.y : -body.half.y;
  double high = normal.y > kArrived ? -body.half.y : body.half.y;
  for (const Hull::Plane& plane : faces) {
    if (std::abs(normal.y) > kArrived || plane.normal.y == 0) continue;
    const double level = -height_over(plane, {}, touch) / plane.normal.y;
    if (plane.normal.y > 0) high = std::min(high, level);
    if (plane.normal.y < 0) low = std::max(low, level);
  }
  const Hull::Plane* chosen = nullptr;
  for (const Hull::Plane& plane : faces) {
    const double rise = plane.normal.y * (plane.normal.y > 0 ? high : low);
    if (height_over(plane, {}, touch) + rise < -slack) continue;
    if (chosen == nullptr || dot(plane.normal, direction) < dot(chosen->normal, direction)) {
      chosen = &plane;
    }
  }
  return chosen;
}

/// How far from its first contact a capsule can touch something after going `leeway` further,
/// squared.
double spread_squared(const BodyShape& body, double leeway) { return 2 * body.radius * leeway; }

Hit squarer_box_face(const Obstacle& box, const BodyShape& body, Vec3 feet, Vec3 normal,
                     Vec3 direction, double leeway) {
  Hit best;
  double opposed = -1;
  for (const int axis : {0, 1, 2}) {
    if (normal[axis] != 0) opposed = std::max(opposed, -sign(normal[axis]) * direction[axis]);
  }
  for (const int axis : {0, 1, 2}) {
    if (std::abs(direction[axis]) <= opposed) continue;
    const double side = direction[axis] > 0 ? box.core.min[axis] : box.core.max[axis];
    if ((feet[axis] - side) * (feet[axis] - side) > spread_squared(body, leeway)) continue;
    Box face = box.core;
    face.min[axis] = face.max[axis] = side;
    const auto gap_at = [&](Vec3 by) { return box_gap(face, feet + by, body.radius); };
    const Hit hit = approach(gap_at, box.shape, direction, leeway, body.radius * kArrived);
    if (!hit.found()) continue;
    best = hit;
    opposed = std::abs(direction[axis]);
  }
  return best;
}

/// Where a capsule first meets an edge of one face.
Hit meet_rim(const Hull& hull, const Hull::Plane& face, ShapeId shape, const BodyShape& body,
             Vec3 point, Vec3 direction, double limit) {
  const auto on_face = [&](Vec3 corner) {
    return height_over(face, {}, corner) > -body.radius * kOnFace;
  };
  Hit first;
  for (const Hull::Edge& edge : hull.edges) {
    if (!on_face(edge.start) || !on_face(edge.start + edge.direction * edge.length)) continue;
    const auto gap_at = [&](Vec3 by) {
      const Vec3 apart = apart_from(edge, body, point + by);
      return Gap{length(apart) - body.radius, normalize(apart)};
    };
    const Hit hit = approach(gap_at, shape, direction, limit, body.radius * kArrived);
    if (hit.fraction < first.fraction) first = hit;
  }
  return first;
}

Hit squarer_hull_face(const Hull& hull, ShapeId shape, const BodyShape& body, Vec3 point,
                      Vec3 normal, Vec3 direction, double leeway) {
  Hit best;
  const Vec3 touch = point - normal * body.radius;
  const bool on_cap = std::abs(normal.y) > kArrived;
  const Hull::Plane* chosen = nullptr;
  for (const Hull::Plane& face : std::span(hull.planes.data(), hull.face_count)) {
    const double along = dot(face.normal, direction);
    if (along >= 0 || face.normal == normal) continue;
    const double rise = on_cap ? -sign(normal.y) * face.normal.y : std::abs(face.normal.y);
    const double height = height_over(face, {}, touch) + rise * body.half.y;
    if (on_cap && height >= -body.radius * kOnFace) continue;
    if (height < 0 && height * height > spread_squared(body, leeway)) continue;
    if (chosen == nullptr) chosen = capsule_face(hull, body, touch, normal, direction);
    if (chosen == nullptr || along >= dot(chosen->normal, direction)) continue;
    const Hit hit = meet_rim(hull, face, shape, body, point, direction, leeway);
    if (!hit.found()) continue;
    best = hit;
    chosen = &face;
  }
  return best;
}

/// For any shape but a facet. Its origin is the centre of its bounds.
ConvexPair convex_pair(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body) {
  const Shape& shape = shapes[obstacle.shape];
  if (shape.form == Form::round) {
    const Round& round = shapes.round(shape.hull);
    return {{.round = round}, body, shapes.dims(), round.disc > 0 ? normalize(round.axis) : kUp};
  }
  if (shape.form != Form::hull) return {{.half = shape.bounds.size() / 2}, body, shapes.dims()};
  const Hull& hull = shapes.hull(shape.hull);
  return {{.corners = hull.corners, .faces = {hull.planes.data(), hull.face_count}},
          body,
          shapes.dims()};
}

[[gnu::noinline]] Hit general_sweep(const ShapeSet& shapes, const Obstacle& obstacle,
                                    const BodyShape& body, Vec3 feet, Vec3 motion, double limit) {
  if (shapes[obstacle.shape].form == Form::facet) {
    return facet_sweep(facet_around(shapes, obstacle, body, feet), obstacle.shape, body, motion,
                       limit);
  }
  return convex_pair(shapes, obstacle, body)
      .sweep(feet - obstacle.core.centre(), obstacle.shape, motion, limit);
}

[[gnu::noinline]] double general_reach(const ShapeSet& shapes, const Obstacle& obstacle,
                                       const BodyShape& body, Vec3 direction) {
  if (shapes[obstacle.shape].form != Form::facet) {
    return convex_pair(shapes, obstacle, body).reach(direction) +
           dot(direction, obstacle.core.centre());
  }
  const Facet facet = facet_around(shapes, obstacle, body, {});
  return ConvexPair({.corners = facet.corners}, body, shapes.dims()).reach(direction);
}

}  // namespace

[[gnu::noinline]] Gap general_gap(const ShapeSet& shapes, const Obstacle& obstacle,
                                  const BodyShape& body, Vec3 feet, double enough) {
  if (shapes[obstacle.shape].form == Form::facet) {
    return facet_gap(facet_around(shapes, obstacle, body, feet), body, enough);
  }
  return convex_pair(shapes, obstacle, body).gap(feet - obstacle.core.centre(), enough);
}

namespace {

template <class HeightOf>
Gap gap_to_hull(const Hull& hull, const BodyShape& body, Vec3 point, double enough,
                const HeightOf& height_of) {
  const std::span<const Hull::Plane> planes = planes_for(hull, body);
  const Hull::Plane* nearest = planes.data();
  double height = -kInfinity;
  for (const Hull::Plane& plane : planes) {
    const double over = height_of(plane, point);
    if (over > height) {
      height = over;
      nearest = &plane;
    }
  }
  const Gap flat{height - body.radius, nearest->normal, nearest->span};
  const double slack = body.radius * kArrived;
  if (body.radius == 0 || height <= slack || flat.size > enough) return flat;

  const Vec3 foot = point - nearest->normal * height;
  for (const Hull::Plane& plane : planes) {
    if (height_of(plane, foot) > slack) return nearest_edge(hull, body, point);
  }
  return flat;
}

}  // namespace

[[gnu::noinline]] Gap hull_gap(const Hull& hull, const BodyShape& body, Vec3 point, double enough) {
  const Vec3 half = body.half;
  if (half.x != 0 || half.z != 0) {
    return gap_to_hull(hull, body, point, enough, [&](const Hull::Plane& plane, Vec3 at) {
      return height_over(plane, half, at);
    });
  }
  // A capsule's core has only a height.
  return gap_to_hull(hull, body, point, enough, [&](const Hull::Plane& plane, Vec3 at) {
    return dot(plane.normal, at) - plane.offset - std::abs(plane.normal.y) * half.y;
  });
}

Hit sweep_against(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                  Vec3 feet, Vec3 motion, double limit) {
  const double arrived = body.radius * kArrived;
  if (body.radius > 0 && obstacle.hull < 0) {
    const auto gap_at = [&](Vec3 by) { return box_gap(obstacle.core, feet + by, body.radius); };
    return approach(gap_at, obstacle.shape, motion, limit, arrived);
  }
  if (obstacle.hull >= 0 && !obstacle.planar) {
    return general_sweep(shapes, obstacle, body, feet, motion, limit);
  }
  const Vec3 point = feet - obstacle.core.centre();
  if (body.radius > 0) {
    const Hull& hull = shapes.hull(obstacle.hull);
    const auto gap_at = [&](Vec3 by) { return hull_gap(hull, body, point + by, arrived); };
    return approach(gap_at, obstacle.shape, motion, limit, arrived);
  }
  Hit hit = obstacle.hull < 0 ? pierce_box(obstacle, feet, motion, limit)
                              : pierce_hull(shapes.hull(obstacle.hull), obstacle.shape, body.half,
                                            point, motion, limit);
  if (hit.inside) hit.normal = gap_between(shapes, obstacle, body, feet, 0).normal;
  return hit;
}

Face face_touched(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                  Vec3 feet, Vec3 normal, Vec3 direction) {
  const Face boxy = box_face(obstacle.core, body, normal, direction);
  if (obstacle.hull < 0) return boxy;
  if (!obstacle.planar) {
    if (shapes[obstacle.shape].form != Form::facet || body.radius == 0) return {normal, boxy.top};
    const Facet facet = shapes.facet(obstacle.shape);
    const bool from_behind = facet.two_sided && dot(facet.normal, normal) < 0;
    return {from_behind ? -facet.normal : facet.normal, boxy.top};
  }
  const Vec3 centre = obstacle.core.centre();
  const Hull::Plane* plane =
      body.radius == 0 ? nullptr
                       : capsule_face(shapes.hull(obstacle.hull), body,
                                      feet - centre - normal * body.radius, normal, direction);
  if (plane == nullptr) return {normal, boxy.top};
  return {plane->normal, plane->top + centre.y + body.centre};
}

Hit squarer_face(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body, Vec3 feet,
                 Vec3 normal, Vec3 direction, double leeway) {
  if (obstacle.hull < 0) return squarer_box_face(obstacle, body, feet, normal, direction, leeway);
  if (!obstacle.planar) return {};
  return squarer_hull_face(shapes.hull(obstacle.hull), obstacle.shape, body,
                           feet - obstacle.core.centre(), normal, direction, leeway);
}

double reach_along(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                   Vec3 direction) {
  const Box& core = obstacle.core;
  if (obstacle.hull < 0) {
    return dot(direction, corner_towards(core, direction)) + body.radius;
  }
  if (!obstacle.planar) return general_reach(shapes, obstacle, body, direction);
  double furthest = -kInfinity;
  for (const Hull::Edge& edge : shapes.hull(obstacle.hull).edges) {
    const double along = std::max(0.0, dot(direction, edge.direction) * edge.length);
    furthest = std::max(furthest, dot(direction, edge.start) + along);
  }
  return furthest + dot(direction, core.centre()) + dot(magnitudes(direction), body.half) +
         body.radius;
}

}  // namespace feelbench
