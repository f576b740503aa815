// The gap between two convex shapes is the widest that any direction shows. Where they are apart,
// Gilbert, Johnson and Keerthi's search finds that direction.

#include "feelbench/geometry/convex_pair.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "feelbench/geometry/approach.hpp"

namespace feelbench {
namespace {

constexpr int kMostSearchSteps = 64;
constexpr int kMostLifts = 12;
/// As shares of the pair's size: a gap is found to within the first, and an overlapping body is
/// lifted clear by the second.
constexpr double kGapPrecision = 1e-12;
constexpr double kLiftedClear = 1e-6;

constexpr Vec3 scaled_by(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

Vec3 furthest_of(std::span<const Vec3> corners, Vec3 direction) {
  Vec3 best = corners.empty() ? Vec3{} : corners.front();
  for (const Vec3 corner : corners) {
    if (dot(corner, direction) > dot(best, direction)) best = corner;
  }
  return best;
}

/// Of the body's core, from its centre.
Vec3 furthest_of(const BodyShape& body, Vec3 direction) {
  if (body.outline == nullptr) return corner_towards({-body.half, body.half}, direction);
  const Vec3 stretched = scaled_by(direction, body.half);
  if (!body.outline->corners.empty()) {
    return scaled_by(furthest_of(body.outline->corners, stretched), body.half);
  }
  const Vec3 rim = normalize({stretched.x, 0, stretched.z});
  return scaled_by({rim.x, direction.y > 0 ? 1.0 : -1.0, rim.z}, body.half);
}

/// Up to three points, and the point of their hull that is nearest the origin.
struct Simplex {
  std::array<Vec3, 3> points{};
  std::size_t count = 0;
  Vec3 nearest{};

  void offer(const Simplex& other) {
    if (length_squared(other.nearest) < length_squared(nearest)) *this = other;
  }

  // Cross products keep the direction true however near the origin is.
  void offer(Vec3 a, Vec3 b) {
    const Vec3 edge = b - a;
    if (dot(a, edge) >= 0 || dot(b, edge) <= 0) return;
    offer({{a, b}, 2, cross(edge, cross(a, edge)) / length_squared(edge)});
  }

  void offer(Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = cross(b - a, c - a);
    if (std::min({dot(cross(a, b - a), normal), dot(cross(b, c - b), normal),
                  dot(cross(c, a - c), normal)}) <= 0) {
      return;
    }
    offer({{a, b, c}, 3, normal * (dot(normal, a) / length_squared(normal))});
  }

  /// The part that is nearest the origin, once `added` joins it.
  [[nodiscard]] Simplex with(Vec3 added) const {
    Simplex best{{added}, 1, added};
    for (std::size_t first = 0; first < count; ++first) {
      best.offer(added, points[first]);
      for (std::size_t second = 0; second < first; ++second) {
        best.offer(added, points[first], points[second]);
      }
    }
    return best;
  }
};

}  // namespace

Vec3 Convex::furthest(Vec3 direction) const {
  Vec3 point = furthest_of(corners, direction) + corner_towards({-half, half}, direction);
  point += dot(round.axis, direction) > 0 ? round.axis : -round.axis;
  if (round.disc > 0) {
    point += normalize(cross(round.axis, cross(direction, round.axis))) * round.disc;
  }
  return point;
}

double body_reach(const BodyShape& body, Vec3 direction) {
  return dot(direction, furthest_of(body, direction)) + body.radius;
}

Vec3 ConvexPair::furthest(Vec3 direction) const {
  Vec3 point = shape_.furthest(direction) - furthest_of(body_, -direction);
  if (dims_ == 2) point.z = 0;
  return point;
}

double ConvexPair::reach(Vec3 direction) const {
  return dot(direction, furthest(direction)) + shape_.round.radius + body_.radius;
}

double ConvexPair::size() const { return body_.girth() + shape_.round.disc + shape_.round.radius; }

/// Boxes, balls and upright cylinders and capsules add up to a box grown by a disc and a ball.
std::optional<Gap> ConvexPair::upright_gap(Vec3 point) const {
  const Round& round = shape_.round;
  const bool on_disc = body_.outline != nullptr;
  if (!shape_.corners.empty() || round.axis.x != 0 || round.axis.z != 0) return std::nullopt;
  if (on_disc && (!body_.outline->corners.empty() || body_.half.x != body_.half.z)) {
    return std::nullopt;
  }
  Vec3 half = shape_.half + magnitudes(round.axis) + (on_disc ? kUp * body_.half.y : body_.half);
  if (dims_ == 2) half.z = kInfinity;
  const double disc = round.disc + (on_disc ? body_.half.x : 0);
  const double radius = round.radius + body_.radius;
  const Gap side = box_gap({{-half.x, -kInfinity, -half.z}, {half.x, kInfinity, half.z}},
                           {point.x, 0, point.z}, disc);
  const Gap end{std::abs(point.y) - half.y, point.y < 0 ? -kUp : kUp};
  if (side.size > 0 && end.size > 0) {
    const Vec3 apart = side.normal * side.size + end.normal * end.size;
    return Gap{length(apart) - radius, normalize(apart), 0};
  }
  return side.size > end.size ? Gap{side.size - radius, side.normal, 1}
                              : Gap{end.size - radius, end.normal, 2};
}

/// The direction in which the two cores lie furthest apart. If they overlap, it is the best of
/// those tried, which is close where they barely do.
std::optional<Vec3> ConvexPair::way_apart(Vec3 point, Vec3 guess) const {
  Simplex simplex = Simplex{}.with(furthest(guess) - point);
  std::optional<Vec3> best;
  double widest = -kInfinity;
  for (int step = 0; step < kMostSearchSteps; ++step) {
    const double span = length(simplex.nearest);
    if (span == 0) break;
    const Vec3 direction = simplex.nearest / -span;
    const Vec3 added = furthest(direction) - point;
    if (const double apart = -dot(direction, added); apart > widest) {
      widest = apart;
      best = direction;
    }
    if (span - widest <= kGapPrecision * size()) break;
    simplex = simplex.with(added);
    if (length(simplex.nearest) >= span) break;
  }
  return best;
}

Gap ConvexPair::gap(Vec3 point, double enough) const {
  if (const std::optional<Gap> exact = upright_gap(point)) return *exact;
  Gap widest{-kInfinity, kUp};
  const auto widens = [&](Vec3 normal, double reaches, int span) {
    const double apart = dot(normal, point) - reaches;
    if (apart <= widest.size + kGapPrecision * size()) return false;
    widest = {apart, normal, span};
    return true;
  };
  for (const Hull::Plane& face : shape_.faces) {
    widens(face.normal, face.offset + body_reach(body_, -face.normal), 2);
  }
  for (const Vec3 axis : {likely_, kUp, {1, 0, 0}, {0, 0, 1}}) {
    if (axis.z != 0 && dims_ == 2) continue;
    widens(axis, reach(axis), 2);
    widens(-axis, reach(-axis), 2);
  }
  if (widest.size > enough) return widest;

  if (const auto way = way_apart(point, widest.normal)) widens(*way, reach(*way), 1);
  // Cores that overlap are lifted just clear along the best way so far, which shows a better one.
  for (int lifts = 0; lifts < kMostLifts; ++lifts) {
    const double lift = kLiftedClear * size() - (widest.size + shape_.round.radius + body_.radius);
    if (lift <= 0) break;
    const auto way = way_apart(point + widest.normal * lift, widest.normal);
    if (!way || !widens(*way, reach(*way), 1)) break;
  }
  return widest;
}

Hit ConvexPair::sweep(Vec3 point, ShapeId id, Vec3 motion, double limit) const {
  const double arrived = size() * kArrived;
  const auto gap_at = [&](Vec3 by) { return gap(point + by, arrived); };
  return approach(gap_at, id, motion, limit, arrived);
}

}  // namespace feelbench
