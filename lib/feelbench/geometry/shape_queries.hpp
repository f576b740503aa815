#pragma once

#include <optional>
#include <span>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/geometry/crowd.hpp"
#include "feelbench/geometry/narrow_phase.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// How one body sees the shapes.
struct QueryFilter {
  BodyShape body{};
  Tags ignored = 0;
  Ticks time = 0;
  double pixel = 0;  ///< Moving shapes stand on multiples of this, unless it is 0.
  Layers mask = kAllLayers;
};

/// The shapes around one body, kept from frame to frame. It holds all that the index would give for
/// any part of its region, in the same order, so it never changes a result.
struct BroadPhase {
  struct Header {
    /// Starts afresh unless it was gathered for the same filter, at whatever time.
    void take(const QueryFilter& wanted, std::uint32_t its_revision) {
      if (filter.body != wanted.body || filter.ignored != wanted.ignored ||
          filter.pixel != wanted.pixel || filter.mask != wanted.mask || revision != its_revision) {
        *this = {.filter = wanted, .revision = its_revision};
      }
    }

    Box region{{1, 1, 1}, {0, 0, 0}};  ///< Of the feet. It starts out containing nothing.
    QueryFilter filter;
    Ticks from = 0;  ///< It has the moving shapes that come near within this span.
    Ticks until = 0;
    std::uint32_t count = 0;
    std::uint32_t revision = 0;
    bool as_declared = false;  ///< Set by a mover that knows `filter` to be its body's first.
  };

  /// The body's `parts` and the `crowd` must outlive it.
  static BroadPhase allocate(Layout& layout, const ShapeSet& shapes,
                             std::span<const BodyPart> parts = {}, const Crowd* crowd = nullptr);

  Block<Header> header;
  Block<Obstacle> obstacles;
  bool plain = true;  ///< Whether it has neither parts nor a crowd.
  bool any_moves = false;
  /// Empty if the filter's shape stands alone at the feet. Else that shape replaces the first's.
  std::span<const BodyPart> parts{};
  const Crowd* crowd = nullptr;
  Onlooker onlooker{};
};

/// Asks the questions that a body has about the shapes. It borrows the state, for one move at most.
/// Nothing here allocates.
class ShapeQueries {
 public:
  ShapeQueries(const ShapeSet& shapes, State& state, const BroadPhase& broad_phase,
               const QueryFilter& filter)
      : ShapeQueries(shapes, state, broad_phase) {
    near_.take(filter, state.revision);
    set_time(filter.time);
  }
  /// With the filter that the broad phase last took.
  ShapeQueries(const ShapeSet& shapes, State& state, const BroadPhase& broad_phase, Ticks at)
      : ShapeQueries(shapes, state, broad_phase) {
    set_time(at);
  }

  /// An obstacle's id need not be an index in these: ask `whole`, `moves` and the rest.
  [[nodiscard]] const ShapeSet& shapes() const { return shapes_; }
  /// Of several shapes, the first.
  [[nodiscard]] const BodyShape& body() const { return near_.filter.body; }
  [[nodiscard]] Tags ignored() const { return near_.filter.ignored; }
  [[nodiscard]] double pixel() const { return near_.filter.pixel; }
  [[nodiscard]] Layers mask() const { return near_.filter.mask; }
  [[nodiscard]] Ticks time() const { return near_.filter.time; }
  void set_time(Ticks time) {
    if (any_moves() && time != near_.filter.time) reposition(time);
  }
  /// Leaves one shape out of all that follows, or none again. A facet takes its mesh with it.
  void leave_out(ShapeId shape) { left_out_ = whole(shape); }
  /// Leaves out the actors that stand on the body. Call it before any question.
  void leave_out_riders() { sees_riders_ = false; }

  [[nodiscard]] bool any_moves() const { return broad_.any_moves; }
  [[nodiscard]] bool moves(ShapeId id) const { return is_actor(id) || shapes_.moves(index_of(id)); }
  [[nodiscard]] Vec3 velocity(ShapeId id) const;
  /// Whether a moving obstacle comes on regardless of the body.
  [[nodiscard]] bool can_shove(ShapeId id) const;
  /// The solid or actor of which `id` is a facet or a part.
  [[nodiscard]] ShapeId whole(ShapeId id) const { return whole_of(shapes_, id); }
  /// The shape of the body's own that meets an obstacle.
  [[nodiscard]] BodyPart own_part(ShapeId id) const;
  /// An actor's shape as the body sees it. Its offset is its place in the world.
  [[nodiscard]] BodyPart actor_part(ShapeId id) const;

  /// Calls `visit` with each obstacle whose bounds the body meets if its feet are anywhere in
  /// `area`. `visit` must not ask for another area.
  template <class Visit>
  void each(const Box& area, const Visit& visit) {
    const Box wanted = area.grown(body().radius);
    std::uint32_t cursor = near_.region.contains(wanted) ? kDone : gather_around(wanted);
    while (true) {
      for (const Obstacle& obstacle : room_.first(near_.count)) {
        if (obstacle.core.meets(wanted) && obstacle.whole != left_out_) visit(obstacle);
      }
      if (cursor == kDone) return;
      cursor = gather(wanted, cursor);
    }
  }

  [[nodiscard]] Obstacle obstacle(ShapeId shape) const {
    if (!broad_.plain) [[unlikely]]
      return paired_obstacle(shape);
    return make_obstacle(shapes_[shape], shape, body(),
                         shapes_.offset(shape, time(), near_.filter.pixel));
  }
  /// For an actor, how far it has travelled: by now, or at any other time before its last move.
  [[nodiscard]] Vec3 offset(ShapeId shape, Ticks at) const {
    if (is_actor(shape)) [[unlikely]]
      return actor_offset(shape, at);
    return shapes_.offset(index_of(shape), at, near_.filter.pixel);
  }
  [[nodiscard]] Gap gap(const Obstacle& obstacle, Vec3 feet, double enough) const {
    if (is_paired(obstacle.shape)) [[unlikely]]
      return paired_gap(obstacle.shape, feet, enough);
    return gap_between(shapes_, obstacle, body(), feet, enough);
  }
  [[nodiscard]] Hit sweep(const Obstacle& obstacle, Vec3 feet, Vec3 motion, double limit) const {
    if (is_paired(obstacle.shape)) [[unlikely]]
      return paired_sweep(obstacle.shape, feet, motion, limit);
    return sweep_against(shapes_, obstacle, body(), feet, motion, limit);
  }
  /// As the free functions of these names.
  [[nodiscard]] bool overlap(const Obstacle& obstacle, Vec3 feet) const {
    const double size = gap(obstacle, feet, 0).size;
    return size < 0 || (size == 0 && body().centre == 0);
  }
  [[nodiscard]] double reach_along(const Obstacle& obstacle, Vec3 direction) const;
  [[nodiscard]] Face face_touched(ShapeId id, Vec3 feet, Vec3 normal, Vec3 direction) const;
  /// Of all pairs of the body's shapes with those of a solid or actor, the nearest.
  [[nodiscard]] Obstacle nearest_pair(ShapeId id, Vec3 feet) const;
  /// The point of an obstacle that is nearest the body, or that it must clear to come out.
  [[nodiscard]] Vec3 nearest_point(const Obstacle& obstacle, Vec3 feet) const;
  /// Calls `visit` with each actor that the body may meet within `area` of the world, and its
  /// number of shapes, from member `first` on, until it returns false. Returns where it did.
  std::optional<std::uint32_t> each_actor(const Box& area, std::uint32_t first,
                                          FunctionRef<bool(ShapeId, std::size_t parts)> visit);

  /// The first solid in the way. A one-way solid counts only where it is met as a floor, and one
  /// that the body overlaps only if the motion goes deeper.
  Hit cast(const Vec3& feet, const Vec3& motion);
  /// Whether any cast so far began inside a solid, or moved into one that it touched.
  [[nodiscard]] bool overlapped() const { return overlapped_; }

  struct Overlap {
    Gap gap;
    ShapeId shape = kNoShape;
  };
  /// The nearest or deepest solid, bar one-way ones, whose gap is under `within`.
  std::optional<Overlap> nearest(Vec3 feet, double within);

  /// The shortest move along an axis that frees an overlapping body. Unless its centre is buried,
  /// it is absent if over half the body's height: a body that is only squeezed stays. One that a
  /// moving solid crushes never goes through a fixed one.
  std::optional<Vec3> way_out(Vec3 feet);

  /// A move that a moving solid forces on a body.
  struct Shove {
    Vec3 motion;
    Vec3 normal;
    ShapeId shape = kNoShape;
  };
  /// The longest that a solid gives on its way here from where it was at `since`, if it keeps
  /// `clearance` ahead of itself. Those that are `done` do not count.
  std::optional<Shove> shove(Vec3 feet, Ticks since, double clearance,
                             std::span<const ShapeId> done);

 private:
  static constexpr std::uint32_t kDone = UINT32_MAX;

  ShapeQueries(const ShapeSet& shapes, State& state, const BroadPhase& broad_phase)
      : shapes_(shapes),
        state_(state),
        broad_(broad_phase),
        near_(state[broad_phase.header]),
        room_(state.all(broad_phase.obstacles)) {}

  /// Each returns where to go on from, if the obstacles did not all fit.
  std::uint32_t gather_around(const Box& wanted);
  std::uint32_t gather(const Box& region, std::uint32_t cursor);
  std::uint32_t gather_pairs(const Box& region, std::uint32_t cursor);
  void reposition(Ticks time);
  /// Replaces `best` if the obstacle is met before it.
  void cast_against(const Obstacle& obstacle, const Vec3& feet, const Vec3& motion, Hit& best);
  /// If an actor is seen as it was before its last move, the direction from it to the body.
  [[nodiscard]] std::optional<Vec3> seen_late(const Pose& pose, std::uint32_t member) const;
  [[nodiscard]] Vec3 actor_offset(ShapeId id, Ticks at) const;
  [[nodiscard]] Obstacle paired_obstacle(ShapeId id) const;
  [[nodiscard]] Gap paired_gap(ShapeId id, Vec3 feet, double enough) const;
  [[nodiscard]] Hit paired_sweep(ShapeId id, Vec3 feet, Vec3 motion, double limit) const;
  /// One shape, whatever the body's own are, against a solid or one shape of an actor.
  class Pair;
  [[nodiscard]] bool covers(ShapeId id, Vec3 point) const;
  [[nodiscard]] bool enters_fixed_solid(Vec3 feet, Vec3 motion);
  [[nodiscard]] double distance_out(Vec3 feet, Vec3 direction, double limit);

  const ShapeSet& shapes_;
  State& state_;
  const BroadPhase& broad_;
  BroadPhase::Header& near_;
  std::span<Obstacle> room_;
  ShapeId left_out_ = kNoShape;
  bool overlapped_ = false;
  bool sees_riders_ = true;
};

/// The feet's area over a straight move.
constexpr Box area_swept(Vec3 feet, Vec3 motion) {
  return {lowest_parts(feet, feet + motion), highest_parts(feet, feet + motion)};
}

inline Hit ShapeQueries::cast(const Vec3& feet, const Vec3& motion) {
  Hit best;
  each(area_swept(feet, motion),
       [&](const Obstacle& obstacle) { cast_against(obstacle, feet, motion, best); });
  return best;
}

constexpr Box area_around(Vec3 feet, double reach) { return Box{feet, feet}.grown(reach); }

/// A one-way solid holds a body up only where the contact's normal is at least this high.
inline constexpr double kOneWayFloor = 0.5;

}  // namespace feelbench
