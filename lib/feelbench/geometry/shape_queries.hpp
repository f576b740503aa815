#pragma once

#include <optional>
#include <span>

#include "feelbench/geometry/narrow_phase.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// How one body sees the pieces.
struct QueryFilter {
  BodyShape shape;
  Tags ignored = 0;
  Ticks time = 0;
  double pixel = 0;  ///< Moving pieces stand on multiples of this, unless it is 0.
};

/// The pieces around one body, kept from frame to frame. It holds all that the index would give for
/// any part of its region, in the same order, so it never changes a result.
struct BroadPhase {
  struct Header {
    Box region{{1, 1, 1}, {0, 0, 0}};  ///< Of the feet. It starts out containing nothing.
    QueryFilter view;
    Ticks from = 0;  ///< It has the moving pieces that come near within this span.
    Ticks until = 0;
    std::uint32_t count = 0;
    std::uint32_t revision = 0;
  };

  static BroadPhase allocate(Layout& layout, const ShapeSet& pieces);

  Block<Header> header;
  Block<Obstacle> obstacles;
};

/// Asks the questions that a body has about the pieces. It borrows the state, for one move at most.
/// Nothing here allocates.
class ShapeQueries {
 public:
  ShapeQueries(const ShapeSet& pieces, State& state, const BroadPhase& broad_phase,
               const QueryFilter& view)
      : pieces_(pieces), near_(state[broad_phase.header]), room_(state.all(broad_phase.obstacles)) {
    const QueryFilter& known = near_.view;
    if (known.shape != view.shape || known.ignored != view.ignored || known.pixel != view.pixel ||
        near_.revision != state.revision) {
      near_ = {.view = view, .revision = state.revision};
    }
    set_time(view.time);
  }

  [[nodiscard]] const ShapeSet& pieces() const { return pieces_; }
  [[nodiscard]] const BodyShape& shape() const { return near_.view.shape; }
  [[nodiscard]] Tags ignored() const { return near_.view.ignored; }
  [[nodiscard]] Ticks time() const { return near_.view.time; }
  void set_time(Ticks time) {
    if (pieces_.any_moves() && time != near_.view.time) reposition(time);
  }
  /// Leaves one piece out of all that follows, or none again.
  void leave_out(ShapeId piece) { left_out_ = piece; }

  /// Calls `visit` with each obstacle whose bounds the body meets if its feet are anywhere in
  /// `area`. `visit` must not ask for another area.
  template <class Visit>
  void each(const Box& area, const Visit& visit) {
    const Box wanted = area.grown(shape().radius);
    std::uint32_t cursor = near_.region.contains(wanted) ? kDone : gather_around(wanted);
    while (true) {
      for (const Obstacle& obstacle : room_.first(near_.count)) {
        if (obstacle.core.meets(wanted) && obstacle.piece != left_out_) visit(obstacle);
      }
      if (cursor == kDone) return;
      cursor = gather(wanted, cursor);
    }
  }

  [[nodiscard]] Obstacle obstacle(ShapeId piece) const {
    return make_obstacle(pieces_[piece], piece, shape(), offset(piece, time()));
  }
  [[nodiscard]] Vec3 offset(ShapeId piece, Ticks at) const {
    return pieces_.offset(piece, at, near_.view.pixel);
  }
  [[nodiscard]] Gap gap(const Obstacle& obstacle, Vec3 feet, double enough) const {
    return gap_between(pieces_, obstacle, shape(), feet, enough);
  }
  [[nodiscard]] Hit sweep(const Obstacle& obstacle, Vec3 feet, Vec3 motion, double limit) const {
    return sweep_against(pieces_, obstacle, shape(), feet, motion, limit);
  }

  /// The first solid in the way. A one-way solid counts only where it is met as a floor, and one
  /// that the body overlaps only if the motion goes deeper.
  Hit cast(Vec3 feet, Vec3 motion);
  /// Whether any cast so far began inside a solid, or moved into one that it touched.
  [[nodiscard]] bool overlapped() const { return overlapped_; }

  struct Overlap {
    Gap gap;
    ShapeId piece = kNoShape;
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
    ShapeId piece = kNoShape;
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

  const ShapeSet& pieces_;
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
