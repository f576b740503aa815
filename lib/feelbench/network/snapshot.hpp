#pragma once

#include <algorithm>

#include "feelbench/base/maths.hpp"
#include "feelbench/base/time.hpp"

namespace feelbench::net {

struct Pose {
  Vec3 pos;
  double facing = 0;
};

/// Turns a share of the way, the short way round.
inline double blend_facing(double from, double to, double share) {
  if (from == to || share >= 1) return to;
  return wrap_degrees(from + wrap_degrees(to - from) * share);
}

inline Pose blend(const Pose& from, const Pose& to, double share) {
  return {lerp(from.pos, to.pos, share), blend_facing(from.facing, to.facing, share)};
}

/// One update about an actor.
struct Snapshot {
  Ticks stamp = 0;  ///< When it was sampled.
  Ticks arrival = 0;
  Pose pose;
  Vec3 vel;
  Vec3 acceleration;
  /// The time of the last teleport. Every later packet repeats it, so no loss can hide a cut.
  Ticks teleported_at = 0;
  /// The last time that the sender kept quiet because the actor was at rest.
  Ticks rested_until = 0;
  std::uint32_t grounded = 0;
  std::uint32_t resting = 0;    ///< The actor has stopped, and nothing follows until it moves.
  std::uint64_t time_only = 0;  ///< A heartbeat, which says nothing of the actor.
};

/// What a replica shows in one frame.
struct View {
  Pose pose;
  Ticks as_of = 0;          ///< The sender's time for which it holds real data.
  Ticks teleported_at = 0;  ///< A change is a cut.
  bool starved = false;
};

inline View view_of(const Snapshot& snapshot, const Pose& pose) {
  return {pose, snapshot.stamp, snapshot.teleported_at};
}

/// The stretch between two snapshots that are next to each other in a buffer.
struct Segment {
  const Snapshot& from;
  const Snapshot& to;

  /// When the movement began, which a rest puts off.
  [[nodiscard]] Ticks begin() const {
    return from.resting != 0 ? std::max(from.stamp, to.rested_until) : from.stamp;
  }
  [[nodiscard]] double seconds() const { return to_seconds(to.stamp - begin()); }
  [[nodiscard]] bool has_cut() const { return from.teleported_at != to.teleported_at; }
  /// How far along it `time` is, from 0 to 1.
  [[nodiscard]] double share(Ticks time) const {
    if (time >= to.stamp) return 1;
    if (time <= begin()) return 0;
    return static_cast<double>(time - begin()) / static_cast<double>(to.stamp - begin());
  }
  /// Linear, bar a cut.
  [[nodiscard]] View at(Ticks time) const {
    if (!has_cut()) return {blend(from.pose, to.pose, share(time)), time, to.teleported_at};
    const Snapshot& side = time < to.teleported_at ? from : to;
    return {side.pose, time, side.teleported_at};
  }
};

}  // namespace feelbench::net
