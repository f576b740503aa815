#pragma once

#include "feelbench/kernel/meter.hpp"
#include "feelbench/kernel/system.hpp"

namespace feelbench {

/// Gives every actor its jump, speed and response measures.
class ActorMeasures final : public System {
 public:
  void link(Builder& builder) override;
};

const MeasureList<Meter>& actor_measures();

}  // namespace feelbench
