#include "feelbench/motion/unreal/floor.hpp"

#include <algorithm>
#include <cmath>

namespace feelbench::unreal {
namespace {

/// Rounding must not decide whether a face or a step that is exactly at its limit is over it.
constexpr double kAtLimit = 1e-9;
/// Normals that are this close are those of one touch.
constexpr double kSameNormal = 1e-5;
/// In cm. A falling body that meets an edge this near to its rim only grazes it.
constexpr double kGraze = 0.15;

Vec3 face_normal(const ShapeQueries& queries, ShapeId shape, Vec3 feet, Vec3 normal,
                 Vec3 direction) {
  // A round actor has no flat top for an edge to belong to.
  if (is_actor(shape) && queries.actor_part(shape).shape.radius > 0) return normal;
  return queries.face_touched(shape, feet, normal, direction).normal;
}

}  // namespace

bool FloorFinder::walkable(Vec3 normal) const {
  return normal.y > kSameNormal && normal.y >= settings_.walkable_floor_z - kAtLimit;
}

std::optional<Floor> FloorFinder::while_walking(Vec3 feet, double highest) {
  return find(feet, settings_.max_step_height + settings_.highest_hover(), highest,
              deepest_walking_perch());
}

std::optional<Floor> FloorFinder::after_step(Vec3 feet, double lifted, double highest) {
  const double reach = lifted + 2 * settings_.highest_hover();
  const Hit hit = queries_.cast(feet, kUp * -reach);
  const std::optional<Floor> floor = floor_of(queries_, hit, feet, reach);
  const bool fits = floor && floor->height <= highest + kAtLimit * settings_.centimetre;
  return fits && can_perch(*floor, hit, feet, deepest_walking_perch()) ? floor : std::nullopt;
}

std::optional<Floor> FloorFinder::on_landing(Vec3 feet) {
  const double radius = queries_.body().radius;
  const double graze = std::min(kGraze * settings_.centimetre, radius);
  const double highest = feet.y + radius - std::sqrt(graze * (2 * radius - graze));
  return find(feet, settings_.highest_hover(), highest, settings_.max_step_height);
}

std::optional<Vec3> FloorFinder::ramp(const Hit& hit, Vec3 feet, Vec3 direction) const {
  if (!walkable(hit.normal)) return std::nullopt;
  const Vec3 face = face_normal(queries_, hit.shape, feet, hit.normal, direction);
  return distance(face, hit.normal) < kSameNormal ? std::optional(face) : std::nullopt;
}

std::optional<Floor> FloorFinder::find(Vec3 feet, double reach, double highest,
                                       double deepest_perch) {
  const Hit hit = queries_.cast(feet, kUp * -reach);
  if (!hit.found()) return std::nullopt;
  std::optional<Floor> floor = floor_of(queries_, hit, feet, reach);
  if (floor && (!floor->on_edge || floor->height <= highest + kAtLimit * settings_.centimetre))
    return can_perch(*floor, hit, feet, deepest_perch) ? floor : std::nullopt;
  // It leans on something that is no floor, but there may be one under its middle.
  floor = under_narrower(0, feet, reach);
  if (floor) {
    const double room = std::max(hit.fraction * reach - settings_.skin(), 0.0);
    floor->distance = std::min(floor->distance, settings_.hover() + room);
  }
  return floor;
}

bool FloorFinder::can_perch(const Floor& floor, const Hit& hit, Vec3 feet, double deepest) {
  const double radius = queries_.body().radius;
  const double perch = std::max(radius - settings_.perch_radius_threshold, 0.0);
  if (radius * length(level_part(hit.normal)) <= perch) return true;
  const double lowest = floor.height - deepest - settings_.skin();
  const auto below = under_narrower(perch, feet, std::max(feet.y - lowest, 0.0) + perch);
  return below && below->height >= lowest;
}

std::optional<Floor> FloorFinder::floor_of(ShapeQueries& queries, const Hit& hit, Vec3 feet,
                                           double reach) const {
  if (!hit.found() || hit.normal.y <= kSameNormal) return std::nullopt;
  const double sink = hit.fraction * reach;
  const Vec3 touching = feet - kUp * sink;
  Floor floor{
      {hit.normal, hit.shape}, sink, touching.y + queries.body().radius * (1 - hit.normal.y)};
  if (hit.normal == kUp) return floor;

  // Several solids or triangles may share an edge. The flattest of their faces counts.
  Contact flattest{face_normal(queries, hit.shape, touching, hit.normal, -kUp), hit.shape};
  const double slack = settings_.skin() * kSameNormal;
  queries.each(area_around(touching, slack), [&](const Obstacle& other) {
    if (other.shape == hit.shape) return;
    const Gap gap = queries.gap(other, touching, slack);
    if (gap.size > slack || distance(gap.normal, hit.normal) > kSameNormal) return;
    const Vec3 face = face_normal(queries, other.shape, touching, gap.normal, -kUp);
    if (face.y > flattest.normal.y) flattest = {face, other.shape};
  });
  floor.on_edge = distance(flattest.normal, hit.normal) > kSameNormal;
  if (walkable(flattest.normal)) floor.contact = flattest;
  return walkable(floor.contact.normal) ? std::optional(floor) : std::nullopt;
}

std::optional<Floor> FloorFinder::under_narrower(double radius, Vec3 feet, double reach) {
  if (filter_.body.radius == 0) return std::nullopt;
  QueryFilter narrow = filter_;
  narrow.body = BodyShape::capsule(
      std::min(std::max(radius, settings_.skin()), filter_.body.radius), 2 * filter_.body.centre);
  ShapeQueries probe(queries_.shapes(), state_, broad_phase_, narrow);
  const std::optional<Floor> floor = floor_of(probe, probe.cast(feet, kUp * -reach), feet, reach);
  // All queries of one body share a broad phase, which this hands back to the whole capsule.
  const ShapeQueries whole(queries_.shapes(), state_, broad_phase_, filter_);
  return floor;
}

}  // namespace feelbench::unreal
