#include "feelbench/motion/rigid/manifold.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace feelbench {
namespace {

constexpr int kMostImpactSearches = 20;
constexpr std::array<Vec3, 4> kUnitSquare{{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}};

/// Anticlockwise. Side i runs from corner i to the next.
struct Polygon {
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(corners.size()); }
  [[nodiscard]] std::uint32_t next(std::uint32_t i) const { return i + 1 < size() ? i + 1 : 0; }
  [[nodiscard]] Vec3 corner(std::uint32_t i) const {
    return {origin.x + corners[i].x * scale.x, origin.y + corners[i].y * scale.y, 0};
  }
  /// Zero for a side of no length.
  [[nodiscard]] Vec3 normal(std::uint32_t side) const {
    const Vec3 along = normalize(corner(next(side)) - corner(side));
    return {along.y, -along.x, 0};
  }

  std::span<const Vec3> corners;
  Vec3 scale{1, 1, 0};
  Vec3 origin{};
};

/// One body and one solid, measured from the centre of the solid's bounds.
class PlanarPair {
 public:
  PlanarPair(const ShapeQueries& queries, const Obstacle& solid)
      : shapes_(queries.shapes()),
        shape_(is_actor(solid.shape) ? nullptr : &shapes_[index_of(solid.shape)]),
        body_(queries.own_part(solid.shape).shape),
        centre_(solid.core.centre()) {
    if (shape_ == nullptr) {
      actor_ = queries.actor_part(solid.shape).shape;
      solid_radius_ = actor_.radius;
    } else if (shape_->form == Form::round) {
      solid_radius_ = shapes_.round(shape_->hull).radius;
    } else if (is_edge()) {
      edge_ = shapes_.facet(index_of(solid.shape));
      for (Vec3& corner : edge_.corners) corner -= shape_->bounds.centre();
    }
  }

  [[nodiscard]] bool is_edge() const { return shape_ != nullptr && shape_->form == Form::facet; }
  [[nodiscard]] bool round_solid() const { return solid_radius_ > 0; }
  [[nodiscard]] bool round_body() const { return body_.radius > 0; }
  [[nodiscard]] bool both_polygons() const { return !round_solid() && !round_body(); }
  /// Round shapes have none, but two actors always have both, so that they never overlap.
  [[nodiscard]] double skin_count() const {
    return shape_ == nullptr ? 2 : (round_solid() ? 0 : 1) + (round_body() ? 0 : 1);
  }
  [[nodiscard]] double radii() const { return body_.radius + solid_radius_; }
  [[nodiscard]] bool has_straight_side() const { return round_body() && body_.half.y > 0; }
  /// A one-sided edge lets through a body whose centre is behind it.
  [[nodiscard]] bool is_behind(Vec3 feet) const {
    return is_edge() && !edge_.two_sided &&
           dot(edge_.normal, feet - centre_ - edge_.corners[0]) < 0;
  }

  [[nodiscard]] Polygon body(Vec3 feet) const { return polygon_of(body_, feet - centre_); }
  [[nodiscard]] Polygon solid() const {
    if (shape_ == nullptr) return polygon_of(actor_, {});
    if (is_edge()) return {std::span(edge_.corners).first(2)};
    if (shape_->form == Form::hull) return {shapes_.hull(shape_->hull).corners};
    return {kUnitSquare, shape_->bounds.size() / 2};
  }

 private:
  static Polygon polygon_of(const BodyShape& body, Vec3 centre) {
    if (body.outline == nullptr) return {kUnitSquare, body.half, centre};
    return {body.outline->corners, body.half, centre};
  }

  const ShapeSet& shapes_;
  const Shape* shape_;  ///< Null for an actor.
  BodyShape body_;
  BodyShape actor_;
  double solid_radius_ = 0;
  Vec3 centre_;
  Facet edge_;
};

struct Parting {
  double gap = -kInfinity;
  std::uint32_t side = 0;
  Vec3 normal;
};

/// The side of `own` that `other` is furthest outside.
Parting widest_parting(const Polygon& own, const Polygon& other) {
  Parting widest;
  for (std::uint32_t side = 0; side < own.size(); ++side) {
    const Vec3 normal = own.normal(side);
    if (normal == Vec3{}) continue;
    double gap = kInfinity;
    for (std::uint32_t i = 0; i < other.size(); ++i) {
      gap = std::min(gap, dot(normal, other.corner(i) - own.corner(side)));
    }
    if (gap > widest.gap) widest = {gap, side, normal};
  }
  return widest;
}

/// An end of the side that lies against the reference side.
struct SideEnd {
  Vec3 point;
  std::uint32_t reference = 0;  ///< The reference side or, once clipped, the corner that cut it.
  std::uint32_t incident = 0;
  bool clipped = false;
};

std::array<SideEnd, 2> incident_side(const Polygon& polygon, const Parting& reference) {
  std::uint32_t first = 0;
  double least = kInfinity;
  for (std::uint32_t side = 0; side < polygon.size(); ++side) {
    const double along = dot(reference.normal, polygon.normal(side));
    if (along >= least) continue;
    least = along;
    first = side;
  }
  const std::uint32_t second = polygon.next(first);
  return {{{polygon.corner(first), reference.side, first},
           {polygon.corner(second), reference.side, second}}};
}

/// Cuts off what lies over `margin` past a corner of `polygon` along `outward`. An end that is
/// whole comes first. False if nothing is left.
bool clip_side(std::array<SideEnd, 2>& ends, const Polygon& polygon, std::uint32_t corner,
               Vec3 outward, double margin) {
  const double first = dot(outward, ends[0].point - polygon.corner(corner)) - margin;
  const double second = dot(outward, ends[1].point - polygon.corner(corner)) - margin;
  if (first <= 0 && second <= 0) return true;
  if (first * second >= 0) return false;
  const SideEnd cut{lerp(ends[0].point, ends[1].point, first / (first - second)), corner,
                    ends[0].incident, true};
  ends = {ends[first < 0 ? 0 : 1], cut};
  return true;
}

std::uint32_t feature_of(const SideEnd& end, bool body_is_reference) {
  const std::uint32_t reference = end.reference * 2 + (end.clipped ? 0 : 1);
  const std::uint32_t incident = end.incident * 2 + (end.clipped ? 1 : 0);
  return body_is_reference ? incident << 16U | reference : reference << 16U | incident;
}

Manifold polygon_manifold(const PlanarPair& pair, Vec3 feet, double skin) {
  const double skins = 2 * skin;
  const Polygon solid = pair.solid();
  const Polygon body = pair.body(feet);
  const Parting by_solid = widest_parting(solid, body);
  if (by_solid.gap > skins || pair.is_behind(feet)) return {};
  const Parting by_body = widest_parting(body, solid);
  if (by_body.gap > skins) return {};

  // The solid's side is preferred, so that the choice does not flicker.
  const double lead = pair.is_edge() ? 0.02 * (skins - by_solid.gap) + 0.1 * skin : 0.05 * skin;
  const bool flipped = by_body.gap > by_solid.gap + lead;
  const Polygon& reference = flipped ? body : solid;
  const Parting& parting = flipped ? by_body : by_solid;
  std::array<SideEnd, 2> ends = incident_side(flipped ? solid : body, parting);
  const Vec3 along{-parting.normal.y, parting.normal.x, 0};
  const double margin = pair.is_edge() ? 0 : skins;
  if (!clip_side(ends, reference, parting.side, -along, margin) ||
      !clip_side(ends, reference, reference.next(parting.side), along, margin)) {
    return {};
  }

  Manifold manifold;
  manifold.normal = (flipped ? -parting.normal : parting.normal) + Vec3{};  // No negative zero.
  for (const SideEnd& end : ends) {
    const double gap = dot(parting.normal, end.point - reference.corner(parting.side)) - skins;
    if (gap > 0) continue;
    manifold.gap = std::min(manifold.gap, gap);
    manifold.points[manifold.count++] = {dot(manifold.normal, feet) - gap,
                                         feature_of(end, flipped)};
  }
  return manifold;
}

/// The shortest way to a corner of `other` from a side of `own`.
Vec3 shortest_way(const Polygon& own, const Polygon& other) {
  Vec3 shortest{kInfinity, 0, 0};
  for (std::uint32_t side = 0; side < own.size(); ++side) {
    const Vec3 along = own.corner(own.next(side)) - own.corner(side);
    for (std::uint32_t i = 0; i < other.size(); ++i) {
      Vec3 way = other.corner(i) - own.corner(side);
      if (along != Vec3{}) way -= along * clamp(dot(way, along) / length_squared(along), 0, 1);
      if (length_squared(way) < length_squared(shortest)) shortest = way;
    }
  }
  return shortest;
}

/// Between polygons that do not overlap.
Gap true_gap(const PlanarPair& pair, Vec3 feet) {
  const Vec3 from_solid = shortest_way(pair.solid(), pair.body(feet));
  const Vec3 from_body = -shortest_way(pair.body(feet), pair.solid());
  const Vec3 way = length_squared(from_solid) <= length_squared(from_body) ? from_solid : from_body;
  return {length(way), normalize(way)};
}

}  // namespace

Manifold PlanarShapes::manifold(const Obstacle& solid, Vec3 feet) const {
  const PlanarPair pair(queries_, solid);
  if (pair.both_polygons()) return polygon_manifold(pair, feet, skin_);
  const double skins = pair.skin_count() * skin_;
  const Gap gap = queries_.gap(solid, feet, skins);
  if (!(gap.size <= skins)) return {};

  Manifold manifold;
  manifold.normal = gap.normal;
  manifold.gap = gap.size - skins;
  const bool on_side = pair.has_straight_side() && gap.normal.y == 0;
  manifold.count = on_side && !pair.round_solid() ? 2 : 1;
  double level = dot(gap.normal, feet) - manifold.gap;
  const bool on_round = pair.round_solid() || (pair.is_edge() && gap.span < 2);
  if (pair.round_body() && on_round && !on_side && gap.size > -pair.radii()) {
    manifold.pivot = feet - gap.normal * (gap.size + pair.radii());
    level = pair.radii() + skins;
  }
  manifold.points = {{{level, 0}, {level, 1}}};
  return manifold;
}

std::optional<double> PlanarShapes::time_of_impact(const Obstacle& solid, Vec3 feet,
                                                   Vec3 motion) const {
  const PlanarPair pair(queries_, solid);
  const double target = std::max(slop() - pair.radii(), pair.skin_count() * skin_ - 3 * slop());
  const double leeway = slop() / 4;
  double share = 0;
  for (int search = 0; search < kMostImpactSearches; ++search) {
    const Vec3 at = feet + motion * share;
    Gap gap = queries_.gap(solid, at, kInfinity);
    if (gap.size + pair.radii() <= 0 || gap.size == kInfinity) return std::nullopt;
    if (pair.both_polygons() && solid.hull >= 0) gap = true_gap(pair, at);
    if (gap.size < target + leeway) return share;

    // Along the normal the gap changes steadily. Box2D tries the end, then the middle, and only
    // then the exact moment; which of them it takes moves the body by up to the leeway.
    const double closing = -dot(gap.normal, motion) * (1 - share);
    const double excess = gap.size - target;
    if (excess - closing > leeway) return std::nullopt;
    double part = excess / closing;
    if (std::abs(excess - closing / 2) < leeway) part = 0.5;
    if (excess - closing > -leeway) part = 1;
    share = lerp(share, 1, part);
  }
  return std::nullopt;
}

}  // namespace feelbench
