#include "feelbench/geometry/facets.hpp"

#include <algorithm>
#include <cmath>

#include "feelbench/geometry/approach.hpp"
#include "feelbench/geometry/convex_pair.hpp"

namespace feelbench {
namespace {

/// A contact whose normal leans further than this behind a facet is with its back, as in Godot.
constexpr double kBackFace = -2e-4;
/// A facet's rim is this much wider for a ray, which must not slip between two.
constexpr double kRimForRays = 1e-9;

/// Where the body's centre is, along a unit axis, while its core and the facet overlap there.
struct Slab {
  double low;
  double high;
};

Slab slab_along(const Facet& facet, Vec3 half, Vec3 axis) {
  const auto [low, high] = std::minmax(
      {dot(axis, facet.corners[0]), dot(axis, facet.corners[1]), dot(axis, facet.corners[2])});
  const double reach = dot(magnitudes(axis), half);
  return {low - reach, high + reach};
}

/// Visits the axes that can part a box from the facet, its normal first, until told to stop.
template <class Visit>
void each_parting_axis(const Facet& facet, const Visit& visit) {
  if (!visit(facet.normal)) return;
  for (const int axis : {1, 0, 2}) {
    if (axis == 2 && facet.is_edge) return;
    if (!visit(axis_normal(axis, 1))) return;
  }
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Vec3 edge = facet.corners[(corner + 1) % 3] - facet.corners[corner];
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 across = cross(edge, axis_normal(axis, 1));
      if (length_squared(across) <= 1e-20 * length_squared(edge)) continue;
      if (!visit(normalize(across))) return;
    }
  }
}

Gap boxed_gap(const Facet& facet, Vec3 half, double enough) {
  Gap widest{-kInfinity, facet.normal};
  each_parting_axis(facet, [&](Vec3 axis) {
    const Slab slab = slab_along(facet, half, axis);
    const int span = axis == facet.normal ? 2 : 1;
    if (-slab.high > widest.size) widest = {-slab.high, axis, span};
    if (slab.low > widest.size) widest = {slab.low, -axis, span};
    return widest.size <= enough;
  });
  return widest;
}

Hit boxed_sweep(const Facet& facet, ShapeId shape, Vec3 half, Vec3 motion, double limit) {
  const bool is_ray = half.y == 0;
  Hit hit{-kInfinity, {}, shape};
  double leaves = kInfinity;
  bool meets = true;
  each_parting_axis(facet, [&](Vec3 axis) {
    Slab slab = slab_along(facet, half, axis);
    if (is_ray && axis != facet.normal) slab = {slab.low - kRimForRays, slab.high + kRimForRays};
    const double speed = dot(axis, motion);
    if (speed == 0) return meets = slab.low < 0 && slab.high > 0;
    const double enters = (speed > 0 ? slab.low : slab.high) / speed;
    if (enters > hit.fraction) hit = {enters, speed > 0 ? -axis : axis, shape};
    leaves = std::min(leaves, (speed > 0 ? slab.high : slab.low) / speed);
    const bool lasts = is_ray ? hit.fraction <= leaves : hit.fraction < leaves && leaves > 0;
    return meets = lasts && leaves >= 0 && hit.fraction <= limit;
  });
  if (!meets) return {};
  if (hit.fraction >= 0) return hit;
  return {0, boxed_gap(facet, half, kInfinity).normal, shape, true};
}

/// Whether a point lies over the triangle.
bool covers(const Facet& facet, Vec3 point) {
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Vec3 from = facet.corners[corner];
    if (dot(cross(facet.corners[(corner + 1) % 3] - from, point - from), facet.normal) < 0) {
      return false;
    }
  }
  return !facet.is_edge;
}

/// The shortest way from an edge to an upright segment about the origin.
Vec3 way_from_edge(Vec3 from, Vec3 to, double half) {
  const Vec3 edge = to - from;
  const double level = edge.x * edge.x + edge.z * edge.z;
  double along = level > 0 ? clamp(-(from.x * edge.x + from.z * edge.z) / level, 0, 1) : 0;
  const double height = clamp(from.y + edge.y * along, -half, half);
  along = clamp(dot(kUp * height - from, edge) / length_squared(edge), 0, 1);
  const Vec3 nearest = from + edge * along;
  return kUp * clamp(nearest.y, -half, half) - nearest;
}

Gap capsule_gap(const Facet& facet, const BodyShape& body, double enough) {
  const double half = body.half.y;
  const double over = -dot(facet.normal, facet.corners[0]);
  const Vec3 normal = over < 0 ? -facet.normal : facet.normal;
  const double height = std::abs(over) - std::abs(normal.y) * half;
  const Gap flat{height - body.radius, normal};
  if (height > 0 && (flat.size > enough || covers(facet, kUp * (-sign(normal.y) * half)))) {
    return flat;
  }
  Vec3 shortest = way_from_edge(facet.corners[0], facet.corners[1], half);
  for (std::size_t corner = 1; corner < 3 && !facet.is_edge; ++corner) {
    const Vec3 way = way_from_edge(facet.corners[corner], facet.corners[(corner + 1) % 3], half);
    if (length_squared(way) < length_squared(shortest)) shortest = way;
  }
  const double size = length(shortest);
  const double slack = body.radius * kArrived;
  const bool pierced =
      height <= 0 && covers(facet, kUp * (normal.y == 0 ? 0 : -std::abs(over) / normal.y));
  if (pierced || size <= slack) {
    const Gap out = boxed_gap(facet, body.half, kInfinity);
    return {out.size - body.radius, out.normal, out.span};
  }
  return size - height <= slack * 1e-3 ? flat : Gap{size - body.radius, shortest / size, 1};
}

ConvexPair pair_with(const Facet& facet, const BodyShape& body) {
  return {{.corners = facet.corners}, body, facet.is_edge ? 2 : 3, facet.normal};
}

/// A body with sharp corners that is wholly to one side of a facet's plane can only meet its
/// face. Any other normal comes from an inner edge, on which the body would catch.
Vec3 past_inner_edges(const Facet& facet, const BodyShape& body, Vec3 moved, Vec3 normal) {
  if (body.radius > 0) return normal;
  const double over = dot(facet.normal, moved - facet.corners[0]);
  const Vec3 side = over < 0 ? -facet.normal : facet.normal;
  const double clear = std::abs(over) - body_reach(body, -side);
  return clear >= -body.centre * kArrived ? side : normal;
}

bool is_behind(const Facet& facet, Vec3 normal) {
  return !facet.two_sided && dot(normal, facet.normal) < kBackFace;
}

}  // namespace

Facet facet_around(const ShapeSet& shapes, const Obstacle& obstacle, const BodyShape& body,
                   Vec3 feet) {
  Facet facet = shapes.facet(obstacle.shape);
  // A facet is placed by its obstacle only at need, since rounding would part it from the next.
  const Vec3 shift = obstacle.moves || obstacle.is_shifted
                         ? obstacle.core.centre() - shapes[obstacle.shape].bounds.centre()
                         : kUp * -body.centre;
  for (Vec3& corner : facet.corners) corner += shift - feet;
  return facet;
}

Gap facet_gap(const Facet& facet, const BodyShape& body, double enough) {
  Gap gap = body.outline != nullptr ? pair_with(facet, body).gap({}, enough)
            : body.radius > 0       ? capsule_gap(facet, body, enough)
                                    : boxed_gap(facet, body.half, enough);
  gap.normal = past_inner_edges(facet, body, {}, gap.normal);
  if (is_behind(facet, gap.normal)) gap.size = kInfinity;
  return gap;
}

Hit facet_sweep(const Facet& facet, ShapeId shape, const BodyShape& body, Vec3 motion,
                double limit) {
  const double arrived = body.girth() * kArrived;
  const double clear = -dot(facet.normal, facet.corners[0]) - body_reach(body, -facet.normal);
  if (clear >= -arrived && dot(facet.normal, motion) >= 0) return {};

  const auto capsule_gap_at = [&](Vec3 by) {
    Facet seen = facet;
    for (Vec3& corner : seen.corners) corner -= by;
    return capsule_gap(seen, body, arrived);
  };
  Hit hit = body.outline != nullptr ? pair_with(facet, body).sweep({}, shape, motion, limit)
            : body.radius > 0       ? approach(capsule_gap_at, shape, motion, limit, arrived)
                                    : boxed_sweep(facet, shape, body.half, motion, limit);
  if (!hit.found()) return hit;
  if (body.half.y == 0 && body.radius == 0) {
    hit.normal = dot(facet.normal, motion) < 0 ? facet.normal : -facet.normal;
  } else if (const Vec3 face = past_inner_edges(facet, body, motion * hit.fraction, hit.normal);
             dot(face, motion) < 0) {
    hit.normal = face;
  }
  return is_behind(facet, hit.normal) ? Hit{} : hit;
}

}  // namespace feelbench
