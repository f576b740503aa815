#include "feelbench/geometry/shape_queries.hpp"

namespace feelbench {
namespace {

constexpr std::size_t kBroadPhaseObstacles = 32;
constexpr std::size_t kBroadPhaseFacets = 128;
constexpr std::size_t kBroadPhaseActors = 2 * kMostBodyParts;
constexpr Ticks kBroadPhaseLasts = kTicksPerSecond / 2;
/// Hits whose fractions differ by less are at one place.
constexpr double kSameFraction = 1e-9;
/// As a share of a body's half height: rounding may sink it this far into what it rests on.
constexpr double kRestingSlack = 1e-7;
constexpr int kMostShapesToEscape = 4096;

/// Where two hits fall together, as at a seam, the squarer one counts.
bool comes_first(const Hit& hit, const Hit& best, Vec3 motion) {
  if (std::abs(hit.fraction - best.fraction) > kSameFraction) return hit.fraction < best.fraction;
  const double lead = dot(best.normal, motion) - dot(hit.normal, motion);
  return lead != 0 ? lead > 0 : hit.shape < best.shape;
}

}  // namespace

BroadPhase BroadPhase::allocate(Layout& layout, const ShapeSet& shapes,
                                std::span<const BodyPart> parts, const Crowd* crowd) {
  std::size_t room = std::min(shapes.size(), kBroadPhaseObstacles) +
                     std::min(shapes.facet_count(), kBroadPhaseFacets);
  if (crowd != nullptr) room += kBroadPhaseActors;
  room *= std::max<std::size_t>(parts.size(), 1);
  return {layout.scratch_block<Header>(),
          layout.scratch_block<Obstacle>(room),
          parts.empty() && crowd == nullptr,
          shapes.any_moves() || crowd != nullptr,
          parts,
          crowd};
}

[[gnu::noinline]] std::uint32_t ShapeQueries::gather_around(const Box& wanted) {
  near_.from = time() - kBroadPhaseLasts / 4;
  near_.until = time() + kBroadPhaseLasts;
  const double size = 2 * std::max(body().centre, body().half.x);
  for (const double padding : {size * 0.75, size * 0.125}) {
    const Box region = wanted.grown(padding);
    if (gather(region, 0) == kDone) {
      near_.region = region;
      return kDone;
    }
  }
  return gather(wanted, 0);
}

[[gnu::flatten, gnu::noinline]] std::uint32_t ShapeQueries::gather(const Box& region,
                                                                   std::uint32_t cursor) {
  const QueryFilter& filter = near_.filter;
  near_.region = BroadPhase::Header{}.region;
  near_.count = 0;
  if (!broad_.plain) return gather_pairs(region, cursor);
  // The last term outweighs any rounding, so that only the test in `each` decides.
  const double spare = filter.pixel + 1e-5;
  const Box searched =
      region.moved({0, filter.body.centre, 0}).grown(filter.body.half).grown(spare);
  const auto keep = [&](ShapeId shape) {
    if ((shapes_[shape].tags & filter.ignored) != 0 || (shapes_[shape].layers & filter.mask) == 0)
      return true;
    if (near_.count == room_.size()) return false;
    room_[near_.count++] = make_obstacle(shapes_[shape], shape, filter.body,
                                         shapes_.offset(shape, filter.time, filter.pixel));
    return true;
  };
  cursor = shapes_.tree().walk(
      cursor, to_seconds(near_.from), to_seconds(near_.until),
      [&](const Box& box) { return box.meets(searched); }, keep);
  return cursor == shapes_.tree().end() ? kDone : cursor;
}

void ShapeQueries::reposition(Ticks time) {
  near_.filter.time = time;
  if (time < near_.from || time > near_.until) {
    near_.region = BroadPhase::Header{}.region;
    return;
  }
  for (Obstacle& kept : room_.first(near_.count)) {
    if (kept.moves) kept = obstacle(kept.shape);
  }
}

[[gnu::flatten, gnu::noinline]] void ShapeQueries::cast_against(const Obstacle& obstacle,
                                                                const Vec3& feet,
                                                                const Vec3& motion, Hit& best) {
  const Hit hit = sweep(obstacle, feet, motion, std::min(1.0, best.fraction + kSameFraction));
  if (!hit.found()) return;
  if (!obstacle.one_way) {
    overlapped_ |= hit.fraction == 0;
  } else if (hit.normal.y < kOneWayFloor ||
             (hit.inside && gap(obstacle, feet, 0).size < -kRestingSlack * body().centre)) {
    return;
  }
  if (hit.inside && dot(motion, hit.normal) >= 0) return;
  const double nearest = std::min(hit.fraction, best.fraction);
  if (comes_first(hit, best, motion)) best = hit;
  best.fraction = nearest;
}

std::optional<ShapeQueries::Overlap> ShapeQueries::nearest(Vec3 feet, double within) {
  Overlap best{{within, {}}, kNoShape};
  each(area_around(feet, std::max(within, 0.0)), [&](const Obstacle& obstacle) {
    if (obstacle.one_way) return;
    const Gap found = gap(obstacle, feet, within);
    if (found.size < best.gap.size) best = {found, obstacle.shape};
  });
  return best.shape == kNoShape ? std::nullopt : std::optional(best);
}

double ShapeQueries::distance_out(Vec3 feet, Vec3 direction, double limit) {
  const double slack = body().centre * kRestingSlack;
  double gone = 0;
  for (int passed = 0; passed < kMostShapesToEscape && gone < limit; ++passed) {
    const Vec3 at = feet + direction * gone;
    double further = 0;
    each({at, at}, [&](const Obstacle& obstacle) {
      if (obstacle.one_way || gap(obstacle, at, 0).size >= -slack) return;
      // The way out ends where a body coming back from beyond the shape would hit it.
      const double beyond = reach_along(obstacle, direction) - dot(direction, at) + body().centre;
      const Hit back = sweep(obstacle, at + direction * beyond, direction * -beyond, 1);
      // No way leads out through the back of a one-sided facet.
      const double unseen = without_parts(obstacle.shape) == obstacle.whole ? slack : kInfinity;
      further = std::max(further, back.found() ? beyond * (1 - back.fraction) : unseen);
    });
    if (further == 0) return gone;
    gone += further;
  }
  return kInfinity;
}

bool ShapeQueries::enters_fixed_solid(Vec3 feet, Vec3 motion) {
  bool enters = false;
  each(area_swept(feet, motion), [&](const Obstacle& obstacle) {
    if (obstacle.moves || obstacle.one_way) return;
    const Hit hit = sweep(obstacle, feet, motion, 1);
    enters |= hit.found() && dot(motion, hit.normal) < 0;
  });
  return enters;
}

std::optional<Vec3> ShapeQueries::way_out(Vec3 feet) {
  bool buried = false;
  bool crushed = false;
  each({feet, feet}, [&](const Obstacle& obstacle) {
    if (obstacle.one_way) return;
    crushed |= obstacle.moves && gap(obstacle, feet, 0).size < 0;
    const BodyPart part = own_part(obstacle.shape);
    buried |= covers(obstacle.shape, feet + part.offset + kUp * part.shape.centre);
  });
  std::optional<Vec3> shortest;
  double limit = buried ? kInfinity : body().centre;
  for (const Vec3 direction : {kUp, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, -kUp}) {
    if (direction.z != 0 && shapes_.dims() == 2) continue;
    const double gone = distance_out(feet, direction, limit);
    if (gone >= limit || (crushed && enters_fixed_solid(feet, direction * gone))) continue;
    limit = gone;
    shortest = direction * gone;
  }
  return shortest;
}

std::optional<ShapeQueries::Shove> ShapeQueries::shove(Vec3 feet, Ticks since, double clearance,
                                                       std::span<const ShapeId> done) {
  double reach = shapes_.top_speed() * std::abs(to_seconds(time() - since));
  if (broad_.crowd != nullptr) reach = std::max(reach, broad_.crowd->longest_shift(state_));
  reach = reach + clearance + 2 * near_.filter.pixel;
  std::optional<Shove> longest;
  each(area_around(feet, reach), [&](const Obstacle& obstacle) {
    const auto is_done = [&](ShapeId id) { return whole(id) == obstacle.whole; };
    if (!obstacle.moves || std::any_of(done.begin(), done.end(), is_done)) return;
    if (is_actor(obstacle.shape) && !can_shove(obstacle.shape)) return;
    const Vec3 moved = offset(obstacle.shape, time()) - offset(obstacle.shape, since);
    const double span = length(moved);
    if (span == 0) return;
    // Seen from the solid, the body comes the opposite way.
    const Hit hit = sweep(obstacle, feet + moved, moved * -(1 + clearance / span), 1);
    if (!hit.found() || dot(moved, hit.normal) <= 0) return;
    if (obstacle.one_way && hit.normal.y < kOneWayFloor) return;
    if (hit.inside && gap(obstacle, feet + moved, 0).size < -kRestingSlack * body().centre) return;
    const double share = std::min(1.0, (1 + clearance / span) * (1 - hit.fraction));
    const Vec3 motion = hit.normal * (dot(moved, hit.normal) * share);
    if (length_squared(motion) > (longest ? length_squared(longest->motion) : 0)) {
      longest = {motion, hit.normal, obstacle.shape};
    }
  });
  return longest;
}

}  // namespace feelbench
