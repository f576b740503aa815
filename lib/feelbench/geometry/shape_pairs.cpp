// What `ShapeQueries` does for a body of several shapes, and among solid actors.

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "feelbench/geometry/convex_pair.hpp"
#include "feelbench/geometry/shape_queries.hpp"

namespace feelbench {
namespace {

/// An actor is coming at a body if more than this share of its move is towards it.
constexpr double kComingShare = 0.1;
/// As a share of a body's girth: a point this near a solid lies on it.
constexpr double kOnSolid = 1e-7;
constexpr int kHalvingsOfSide = 24;

}  // namespace

class ShapeQueries::Pair {
 public:
  Pair(const ShapeQueries& queries, ShapeId id) : Pair(queries, id, queries.own_part(id)) {}
  Pair(const ShapeQueries& queries, ShapeId id, const BodyPart& own)
      : shapes_(queries.shapes_), id_(id), body_(own.shape), offset_(own.offset) {
    if (!is_actor(id)) {
      obstacle_ = make_obstacle(shapes_[index_of(id)], index_of(id), body_,
                                queries.offset(id, queries.time()));
      return;
    }
    const BodyPart theirs = queries.actor_part(id);
    const Vec3 centre = theirs.offset + kUp * theirs.shape.centre;
    Shape shape{Box{centre, centre}.grown(theirs.shape.half),
                queries.broad_.crowd->member(id).tags};
    if (shapes_.dims() == 2) shape.bounds = shape.bounds.grown({0, 0, kEndlessDepth});
    shape.whole = without_parts(id);
    obstacle_ = make_obstacle(shape, id, body_, {});
    obstacle_.hull = -1;
    obstacle_.moves = true;
    // Two rounded boxes meet as a sharp one meets another that has the rounding of both.
    body_.radius += theirs.shape.radius;
    actor_ = theirs.shape;
    outlined_ = body_.outline != nullptr || actor_.outline != nullptr;
  }

  /// Its core is grown so that it bounds the pair for a body of the first shape's `radius`.
  [[nodiscard]] Obstacle obstacle(double radius) const {
    Obstacle seen = obstacle_;
    seen.shape = id_;
    seen.is_shifted = offset_ != Vec3{};
    seen.core = seen.core.moved(-offset_).grown(body_.radius - radius);
    return seen;
  }
  [[nodiscard]] Gap gap(Vec3 feet, double enough) const {
    feet += offset_;
    if (!outlined_) return gap_between(shapes_, obstacle_, body_, feet, enough);
    Corners corners;
    return convex(corners).gap(feet - obstacle_.core.centre(), enough);
  }
  [[nodiscard]] Hit sweep(Vec3 feet, Vec3 motion, double limit) const {
    feet += offset_;
    if (outlined_) {
      Corners corners;
      return convex(corners).sweep(feet - obstacle_.core.centre(), id_, motion, limit);
    }
    Hit hit = sweep_against(shapes_, obstacle_, body_, feet, motion, limit);
    if (hit.found()) hit.shape = id_;
    return hit;
  }
  [[nodiscard]] double reach(Vec3 direction) const {
    const double ahead = dot(direction, offset_);
    if (!outlined_) return feelbench::reach_along(shapes_, obstacle_, body_, direction) - ahead;
    Corners corners;
    return convex(corners).reach(direction) + dot(direction, obstacle_.core.centre()) - ahead;
  }
  /// As in PhysX, no part of an actor is too steep to stand on.
  [[nodiscard]] Face face(Vec3 feet, Vec3 normal, Vec3 direction) const {
    if (is_actor(id_)) return {kUp};
    Face met =
        feelbench::face_touched(shapes_, obstacle_, body_, feet + offset_, normal, direction);
    met.top -= offset_.y;
    return met;
  }

 private:
  using Corners = std::array<Vec3, kMostHullPoints>;

  [[nodiscard]] ConvexPair convex(Corners& room) const {
    const Vec3 half = actor_.half;
    if (actor_.outline == nullptr) return {{.half = half}, body_, shapes_.dims()};
    const std::vector<Vec3>& corners = actor_.outline->corners;
    if (corners.empty()) {
      return {{.round = {.axis = kUp * half.y, .disc = half.x}}, body_, shapes_.dims()};
    }
    std::ranges::transform(corners, room.begin(), [&](Vec3 corner) {
      return Vec3{corner.x * half.x, corner.y * half.y, corner.z * half.z};
    });
    return {{.corners = {room.data(), corners.size()}}, body_, shapes_.dims()};
  }

  const ShapeSet& shapes_;
  ShapeId id_;
  BodyShape body_;
  Vec3 offset_;  ///< Of the body's shape.
  BodyShape actor_;
  Obstacle obstacle_;
  bool outlined_ = false;
};

BodyPart ShapeQueries::own_part(ShapeId id) const {
  if (broad_.parts.empty()) return {body(), {}};
  BodyPart part = broad_.parts[own_part_of(id)];
  part.shape = own_part_of(id) == 0 ? body() : inset_for_pixels(part.shape, near_.filter.pixel);
  return part;
}

BodyPart ShapeQueries::actor_part(ShapeId id) const {
  const Pose& pose = broad_.crowd->pose(state_, id);
  BodyPart part = broad_.crowd->member(id).parts[actor_part_of(id)];
  if (actor_part_of(id) == 0) {
    part.shape = {pose.body.half, pose.body.radius, pose.body.centre, part.shape.outline};
  }
  part.offset += pose.feet;
  // Only the way that it went from the body is taken back, so that it still covers its true place.
  if (const std::optional<Vec3> towards = seen_late(pose, index_of(id)))
    part.offset += *towards * std::max(0.0, -dot(pose.shift, *towards));
  return part;
}

// In Godot every body sees the others as they stood when the step began, so two that meet head on
// sink into each other on every other step. Here one that is coming is seen where it is, and so
// is one that the body may just have pushed.
std::optional<Vec3> ShapeQueries::seen_late(const Pose& pose, std::uint32_t member) const {
  if (!broad_.onlooker.lags || pose.moved_at != state_.moment.move_end || pose.shift == Vec3{} ||
      broad_.crowd->member(member).pushable) {
    return std::nullopt;
  }
  const Box own = bounds_of(body(), broad_.parts, {});
  const Box theirs =
      bounds_of(pose.body, broad_.crowd->member(member).parts, pose.feet - pose.shift);
  const Box between = Box{theirs.min - own.max, theirs.max - own.min}.grown(
      {0, 0, shapes_.dims() == 2 ? kEndlessDepth : 0});
  const Vec3 towards = box_gap(between, state_.get(broad_.onlooker.feet), 0).normal;
  if (dot(pose.shift, towards) > kComingShare * length(pose.shift)) return std::nullopt;
  return towards;
}

bool ShapeQueries::can_shove(ShapeId id) const {
  const ShapeId self = broad_.onlooker.id;
  if (self == kNoShape) return true;
  const Crowd& crowd = *broad_.crowd;
  const Pose& pose = crowd.pose(state_, id);
  return (pose.mask & crowd.pose(state_, self).layers) == 0 ||
         (pose.ignored & crowd.member(self).tags) != 0;
}

Vec3 ShapeQueries::actor_offset(ShapeId id, Ticks at) const {
  const Pose& pose = broad_.crowd->pose(state_, id);
  return at != time() || seen_late(pose, index_of(id)) ? pose.travelled - pose.shift
                                                       : pose.travelled;
}

Vec3 ShapeQueries::velocity(ShapeId id) const {
  return is_actor(id) ? broad_.crowd->pose(state_, id).velocity
                      : shapes_.velocity(index_of(id), time());
}

Obstacle ShapeQueries::paired_obstacle(ShapeId id) const {
  return Pair(*this, id).obstacle(body().radius);
}

[[gnu::noinline]] Gap ShapeQueries::paired_gap(ShapeId id, Vec3 feet, double enough) const {
  return Pair(*this, id).gap(feet, enough);
}

[[gnu::noinline]] Hit ShapeQueries::paired_sweep(ShapeId id, Vec3 feet, Vec3 motion,
                                                 double limit) const {
  return Pair(*this, id).sweep(feet, motion, limit);
}

double ShapeQueries::reach_along(const Obstacle& obstacle, Vec3 direction) const {
  if (is_paired(obstacle.shape)) return Pair(*this, obstacle.shape).reach(direction);
  return feelbench::reach_along(shapes_, obstacle, body(), direction);
}

Face ShapeQueries::face_touched(ShapeId id, Vec3 feet, Vec3 normal, Vec3 direction) const {
  if (is_paired(id)) return Pair(*this, id).face(feet, normal, direction);
  return feelbench::face_touched(shapes_, obstacle(id), body(), feet, normal, direction);
}

bool ShapeQueries::covers(ShapeId id, Vec3 point) const {
  return Pair(*this, id, {}).gap(point, 0).size <= 0;
}

Obstacle ShapeQueries::nearest_pair(ShapeId id, Vec3 feet) const {
  if (broad_.plain) return obstacle(id);
  const std::size_t actors = is_actor(id) ? broad_.crowd->member(id).parts.size() : 1;
  ShapeId nearest = id;
  double least = kInfinity;
  for (std::size_t own = 0; own < std::max<std::size_t>(broad_.parts.size(), 1); ++own) {
    for (std::size_t theirs = 0; theirs < actors; ++theirs) {
      const ShapeId pair = with_parts(without_parts(id), own, theirs);
      const double size = paired_gap(pair, feet, kInfinity).size;
      if (size >= least) continue;
      least = size;
      nearest = pair;
    }
  }
  return obstacle(nearest);
}

Vec3 ShapeQueries::nearest_point(const Obstacle& obstacle, Vec3 feet) const {
  const ShapeId id = obstacle.shape;
  const BodyPart own = own_part(id);
  const Gap apart = gap(obstacle, feet, kInfinity);
  const Vec3 normal = apart.normal;
  // Where the body's core would be if it just touched, moved on to its rounded surface.
  const Vec3 centre =
      feet + own.offset + kUp * own.shape.centre - normal * (apart.size + own.shape.radius);
  const Pair to_point(*this, id, {});
  if (own.shape.outline != nullptr) {
    const Vec3 tip = centre - normal * (body_reach(own.shape, -normal) - own.shape.radius);
    const Gap left = to_point.gap(tip, kInfinity);
    return std::isfinite(left.size) ? tip - left.normal * left.size : tip;
  }
  // The corner, edge or side of the core that faces the obstacle.
  Vec3 point = centre;
  Vec3 half = own.shape.half;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(normal[axis]) < kOnSolid) continue;
    point[axis] -= sign(normal[axis]) * half[axis];
    half[axis] = 0;
  }
  const double slack = kOnSolid * own.shape.girth();
  if (std::abs(to_point.gap(point, kInfinity).size) <= slack) return point;
  // Halving a side again and again finds the part of it nearest its middle that touches.
  const auto gap_of = [&](Vec3 at) {
    return Pair(*this, id, {{half, 0, 0}, {}}).gap(at + normal * slack, kInfinity).size;
  };
  for (int axis = 0; axis < 3; ++axis) {
    for (int round = 0; round < kHalvingsOfSide && half[axis] > 0; ++round) {
      half[axis] /= 2;
      Vec3 inner = point;
      Vec3 outer = point;
      const double outwards = point[axis] < centre[axis] ? -half[axis] : half[axis];
      inner[axis] -= outwards;
      outer[axis] += outwards;
      point = gap_of(outer) < gap_of(inner) - slack * kOnSolid ? outer : inner;
    }
  }
  return point;
}

std::optional<std::uint32_t> ShapeQueries::each_actor(
    const Box& area, std::uint32_t first, FunctionRef<bool(ShapeId, std::size_t)> visit) {
  if (broad_.crowd == nullptr) return std::nullopt;
  const Crowd& crowd = *broad_.crowd;
  const ShapeId self = broad_.onlooker.id;
  for (const std::uint32_t member : crowd.near(state_, area)) {
    const ShapeId id = kActorBit | member;
    const Pose& pose = crowd.pose(state_, id);
    if (member < first || id == self || (pose.layers & mask()) == 0) continue;
    if ((crowd.member(id).tags & ignored()) != 0) continue;
    if (!sees_riders_ && self != kNoShape && pose.carrier == self) continue;
    if (!visit(id, crowd.member(id).parts.size())) return member;
  }
  return std::nullopt;
}

// A cursor past the tree's end counts members of the crowd.
std::uint32_t ShapeQueries::gather_pairs(const Box& region, std::uint32_t cursor) {
  const QueryFilter& filter = near_.filter;
  // Actors move between one body's moves, so what is gathered serves only these queries.
  if (broad_.crowd != nullptr) near_.revision = UINT32_MAX;
  const Box body = bounds_of(filter.body, broad_.parts, {});
  const Box searched = Box{region.min + body.min, region.max + body.max}.grown(filter.pixel + 1e-5 -
                                                                               filter.body.radius);
  const std::size_t own_parts = std::max<std::size_t>(broad_.parts.size(), 1);
  const auto keep = [&](ShapeId id, std::size_t parts) {
    if (near_.count + own_parts * parts > room_.size()) return false;
    for (std::size_t pair = 0; pair < own_parts * parts; ++pair) {
      room_[near_.count++] = paired_obstacle(with_parts(id, pair % own_parts, pair / own_parts));
    }
    return true;
  };
  const auto keep_solid = [&](ShapeId id) {
    const Shape& shape = shapes_[id];
    return (shape.tags & filter.ignored) != 0 || (shape.layers & filter.mask) == 0 || keep(id, 1);
  };
  const std::uint32_t end = shapes_.tree().end();
  cursor = shapes_.tree().walk(
      cursor, to_seconds(near_.from), to_seconds(near_.until),
      [&](const Box& box) { return box.meets(searched); }, keep_solid);
  if (cursor < end) return cursor;
  const std::optional<std::uint32_t> stopped = each_actor(searched, cursor - end, keep);
  return stopped ? end + *stopped : kDone;
}

}  // namespace feelbench
