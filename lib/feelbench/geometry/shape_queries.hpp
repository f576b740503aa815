#pragma once

#include <optional>
#include <span>

#include "feelbench/geometry/narrow_phase.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// How one body sees the shapes.
struct QueryFilter {
  BodyShape body;
  Tags ignored = 0;
  Ticks time = 0;
  double pixel = 0;  ///< Moving shapes stand on multiples of this, unless it is 0.
};

/// The shapes around one body, kept from frame to frame. It holds all that the index would give for
/// any part of its region, in the same order, so it never changes a result.
struct BroadPhase {
  struct Header {
    Box region{{1, 1, 1}, {0, 0, 0}};  ///< Of the feet. It starts out containing nothing.
    QueryFilter filter;
    Ticks from = 0;  ///< It has the moving shapes that come near within this span.
    Ticks until = 0;
    std::uint32_t count = 0;
    std::uint32_t revision = 0;
  };

  static BroadPhase allocate(Layout& layout, const ShapeSet& shapes);

  Block<Header> header;
  Block<Obstacle> obstacles;
};

/// Asks the questions that a body has about the shapes. It borrows the state, for one move at most.
/// Nothing here allocates.
class ShapeQueries {
 public:
  ShapeQueries(const ShapeSet& shapes, State& state, const BroadPhase& broad_phase,
               const QueryFilter& filter)
      : shapes_(shapes), near_(state[broad_phase.header]), room_(state.all(broad_phase.obstacles)) {
    const QueryFilter& known = near_.filter;
    if (known.body != filter.body || known.ignored != filter.ignored ||
        known.pixel != filter.pixel || near_.revision != state.revision) {
      near_ = {.filter = filter, .revision = state.revision};
    }
    set_time(filter.time);
  }

  [[nodiscard]] const ShapeSet& shapes() const { return shapes_; }
  [[nodiscard]] const BodyShape& body() const { return near_.filter.body; }
  [[nodiscard]] Tags ignored() const { return near_.filter.ignored; }
  [[nodiscard]] Ticks time() const { return near_.filter.time; }
  void set_time(Ticks time) {
    if (shapes_.any_moves() && time != near_.filter.time) reposition(time);
  }
  /// Leaves one shape out of all that follows, or none again. A facet takes its mesh with it.
  void leave_out(ShapeId shape) {
    left_out_ = shape < shapes_.size() + shapes_.facet_count() ? shapes_[shape].whole : shape;
  }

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
    return make_obstacle(shapes_[shape], shape, body(), offset(shape, time()));
  }
  [[nodiscard]] Vec3 offset(ShapeId shape, Ticks at) const {
    return shapes_.offset(shape, at, near_.filter.pixel);
  }
  [[nodiscard]] Gap gap(const Obstacle& obstacle, Vec3 feet, double enough) const {
    return gap_between(shapes_, obstacle, body(), feet, enough);
  }
  [[nodiscard]] Hit sweep(const Obstacle& obstacle, Vec3 feet, Vec3 motion, double limit) const {
    return sweep_against(shapes_, obstacle, body(), feet, motion, limit);
  }

  /// The first solid in the way. A one-way solid counts only where it is met as a floor, and one
  /// that the body overlaps only if the motion goes deeper.
  Hit cast(Vec3 feet, Vec3 motion);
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

  /// Each returns where to go on from, if the obstacles did not all fit.
  std::uint32_t gather_around(const Box& wanted);
  std::uint32_t gather(const Box& region, std::uint32_t cursor);
  void reposition(Ticks time);
  [[nodiscard]] bool enters_fixed_solid(Vec3 feet, Vec3 motion);
  [[nodiscard]] double distance_out(Vec3 feet, Vec3 direction, double limit);

  const ShapeSet& shapes_;
  BroadPhase::Header& near_;
  std::span<Obstacle> room_;
  ShapeId left_out_ = kNoShape;
  bool overlapped_ = false;
};

/// The feet's area over a straight move.
constexpr Box area_swept(Vec3 feet, Vec3 motion) {
  return {lowest_parts(feet, feet + motion), highest_parts(feet, feet + motion)};
}

constexpr Box area_around(Vec3 feet, double reach) { return Box{feet, feet}.grown(reach); }

/// A one-way solid holds a body up only where the contact's normal is at least this high.
inline constexpr double kOneWayFloor = 0.5;

}  // namespace feelbench
