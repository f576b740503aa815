#pragma once

#include <cstdint>

#include "feelbench/base/time.hpp"
#include "feelbench/base/vec.hpp"

namespace feelbench {

/// An actor in one row, as its gauges see it whatever moved it: a mover, a script or a recording.
struct ActorRow {
  std::int64_t frame = 0;
  Vec3 stick;  ///< The raw `move` input, along the ground.
  /// Whether the player sees it move along the ground, which interpolation delays.
  bool seen_moving = false;
  /// False in a frame that falls between two physics steps, for which the rest says nothing.
  bool stepped = true;

  Ticks began = 0;  ///< The span of the frame, or of its physics steps if those move the body.
  Ticks ended = 0;
  Vec3 pos;
  Vec3 ground_pos;  ///< Without the height.
  Vec3 velocity;    ///< Along the ground.
  double speed = 0;
  bool grounded = false;
  bool pushed_up = false;  ///< By `vel` or a script, and not only by a slope or a lift.
  bool teleported = false;
};

}  // namespace feelbench
