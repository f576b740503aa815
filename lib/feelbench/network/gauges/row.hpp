#pragma once

#include <utility>

#include "feelbench/base/maths.hpp"
#include "feelbench/network/replica_meter.hpp"

namespace feelbench::net {

/// A smaller displacement counts as standing still.
inline constexpr double kStillSquared = 1e-18;

/// A path from frame to frame. A cut is no movement.
struct PathSample {
  void advance(Vec3 next, double per_second, bool cut) {
    step = cut ? Vec3{} : next - pos;
    const Vec3 next_vel = cut ? vel : step * per_second;
    change_squared = length_squared(next_vel - vel);
    pos = next;
    vel = next_vel;
  }

  Vec3 pos;
  Vec3 step;
  Vec3 vel;
  double change_squared = 0;  ///< Of `vel`, in this frame.
};

/// A replica and its actor in one row, as the gauges see them.
struct ReplicaRow {
  const State* state = nullptr;
  ReplicaSlots slots;
  double time = 0;
  double as_of = 0;  ///< The actor's time for which the replica shows real data.
  double error = 0;
  PathSample truth{};
  PathSample shown{};
  bool advanced = false;    ///< Whether time has passed since the row before.
  bool teleported = false;  ///< The actor did.
  bool cut = false;         ///< The replica did.
  /// From a teleport until the replica has followed. The gap between them is then the teleport's.
  bool left_behind = false;
};

/// A summary of the actor's recent past. Two of them take turns, so that together they reach back
/// at least `margin` seconds before the moment that the replica shows.
template <class Summary>
struct Recent {
  void advance(double time, double as_of, double margin, const Summary& fresh) {
    if (as_of - margin <= newer_since) return;
    older = std::exchange(newer, fresh);
    newer_since = time;
  }

  Summary older{};
  Summary newer{};
  double newer_since = 0;
};

}  // namespace feelbench::net
