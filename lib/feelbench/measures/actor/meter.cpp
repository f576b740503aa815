#include "feelbench/measures/actor/meter.hpp"

#include "feelbench/kernel/builder.hpp"
#include "feelbench/measures/actor/jump_gauge.hpp"
#include "feelbench/measures/actor/reader.hpp"
#include "feelbench/measures/actor/response_gauge.hpp"
#include "feelbench/measures/actor/speed_gauge.hpp"

namespace feelbench {

using ActorMeter = MeterOf<ActorReader, JumpGauge, SpeedGauge, ResponseGauge>;

void ActorMeasures::link(Builder& builder) {
  for (const auto& actor : builder.model().actors)
    builder.add_meter(ActorMeter::spec(actor->name, ActorReader(builder.model(), *actor)));
}

const MeasureList<Meter>& actor_measures() { return ActorMeter::measures(); }

}  // namespace feelbench
