#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "feelbench/geometry/box_hash.hpp"
#include "feelbench/geometry/narrow_phase.hpp"

namespace feelbench {

/// One of a body's shapes.
struct BodyPart {
  BodyShape shape;
  Vec3 offset;  ///< Of the shape's bottom centre, from the body's feet.
};

inline constexpr std::size_t kMostBodyParts = 8;

/// Around all of a body. `first` replaces the first part's shape, and stands alone if there is
/// none.
Box bounds_of(const BodyShape& first, std::span<const BodyPart> parts, Vec3 feet);

/// A body that moves in whole pixels is a little smaller on every side, so that rounding never
/// turns resting against a solid into overlapping it.
constexpr BodyShape inset_for_pixels(BodyShape body, double pixel) {
  const double by = std::min(pixel, body.girth()) * 1e-6;
  if (body.radius > 0) {
    body.radius -= by;
  } else {
    body.half = highest_parts(body.half - Vec3{by, by, by}, {});
  }
  return body;
}

// An obstacle pairs one shape of a body with a solid, or with one shape of an actor. From the top,
// its id has a bit that is set for an actor, three each for the actor's part and the body's, and
// then the index of the solid, or of the actor in the crowd.
inline constexpr int kOwnPartShift = 25;
inline constexpr int kActorPartShift = 28;
inline constexpr ShapeId kActorBit = 1U << 31;
inline constexpr ShapeId kIndexBits = (1U << kOwnPartShift) - 1;

/// Whether it is more than a solid's index.
constexpr bool is_paired(ShapeId id) { return id > kIndexBits; }
constexpr bool is_actor(ShapeId id) { return id >= kActorBit && id != kNoShape; }
constexpr std::uint32_t index_of(ShapeId id) { return id & kIndexBits; }
constexpr std::uint32_t own_part_of(ShapeId id) { return (id >> kOwnPartShift) % kMostBodyParts; }
constexpr std::uint32_t actor_part_of(ShapeId id) {
  return (id >> kActorPartShift) % kMostBodyParts;
}
constexpr ShapeId with_parts(ShapeId id, std::size_t own, std::size_t actors) {
  return id | static_cast<ShapeId>(own << kOwnPartShift | actors << kActorPartShift);
}
constexpr ShapeId without_parts(ShapeId id) {
  return id == kNoShape ? id : id & (kActorBit | kIndexBits);
}
/// The solid or actor of which `id` is a facet or a part.
inline ShapeId whole_of(const ShapeSet& shapes, ShapeId id) {
  return id >= kActorBit ? without_parts(id) : shapes[index_of(id)].whole;
}

/// A solid actor, as the others see it.
struct Pose {
  Vec3 feet{};
  Vec3 travelled{};  ///< The sum of its moves, teleports apart.
  Vec3 shift{};      ///< Its moves in the step that ended at `moved_at`.
  Vec3 velocity{};
  Ticks moved_at = -1;
  BodyShape body{};  ///< Its first shape, less any outline.
  // What stops it, and what it stops.
  Tags ignored = 0;
  Layers mask = 0;
  Layers layers = 0;
  std::uint64_t carrier = kNoShape;  ///< What it stands on. Wide, so that there is no padding.
};

/// Who is asking about the crowd.
struct Onlooker {
  ShapeId id = kNoShape;  ///< Its own, if it is solid.
  /// Whether it sees an actor that is going away where that stood at the start of the step.
  bool lags = false;
  VecSlot feet{};
};

/// The solid actors. Their poses are kept apart from their own regions, behind a spatial hash, so
/// that finding a body's neighbours costs the same in a crowd of any size.
class Crowd {
 public:
  struct Member {
    std::vector<BodyPart> parts;  ///< One at least.
    Tags tags = 0;
    bool pushable = false;
  };

  void allocate(Layout& layout, std::size_t count);
  void add(Member member) { members_.push_back(std::move(member)); }

  [[nodiscard]] std::size_t size() const { return poses_.count; }
  [[nodiscard]] const Member& member(ShapeId id) const { return members_[index_of(id)]; }
  [[nodiscard]] const Pose& pose(const State& state, ShapeId id) const {
    return state.all(poses_)[index_of(id)];
  }
  [[nodiscard]] std::span<const Pose> poses(const State& state) const { return state.all(poses_); }
  void put(State& state, ShapeId id, const Pose& pose) const;
  void put_all(State& state, std::span<const Pose> poses) const;
  /// The hash is built afresh when it is next needed.
  void forget_index(State& state) const { state[index_] = {}; }

  /// The members, ascending, that may be in `area` now or before their last move. Valid until the
  /// next call.
  std::span<const std::uint32_t> near(State& state, const Box& area) const;
  /// No member's `shift` is longer.
  double longest_shift(State& state) const;

 private:
  struct Index {
    bool built = false;
    double longest_shift = 0;
  };

  void measure(State& state, std::uint32_t member) const;

  std::vector<Member> members_;
  Block<Pose> poses_;
  Block<Index> index_;
  Block<Box> bounds_;
  BoxHash hash_;
  int dims_ = 3;
};

}  // namespace feelbench
