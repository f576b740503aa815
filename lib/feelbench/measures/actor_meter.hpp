#pragma once

#include <optional>
#include <string>

#include "feelbench/kernel/body.hpp"
#include "feelbench/kernel/meter.hpp"

namespace feelbench {

struct ActorMeterSettings {
  std::string name;
  int dims = 3;
  BodySlots body;
  std::optional<VecSlot> move{};  ///< The raw `move` input, if the actor has one.
  bool top_down = false;          ///< In 2D, whether y is known to be along the ground.
  bool speed_from_vel = false;    ///< For whole-pixel moves, whose real speed comes in lumps.
  double fixed_dt = 0;            ///< Set if the body moves only on frames with a fixed step.
  double least_speed = 0;         ///< Anything slower counts as standing still.
};

/// An actor's jump, speed and response measures, as docs/measures.md defines them.
MeterSpec actor_meter(const ActorMeterSettings& settings);

}  // namespace feelbench
