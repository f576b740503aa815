#include "feelbench/measures/actor_measures.hpp"

#include "feelbench/kernel/builder.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/measures/actor_meter.hpp"
#include "feelbench/replay/recording_source.hpp"

namespace feelbench {

void ActorMeasures::link(Builder& builder) {
  const Model& model = builder.model();
  for (const auto& actor : model.actors) {
    const InputChannel* move = actor->input->find("move");
    const bool steps = !actor->playback && actor->moves_on_fixed_step && model.clock.fixed_hz() &&
                       !model.clock.interpolates();
    builder.add_meter(
        actor_meter({.name = actor->name,
                     .dims = model.dims,
                     .body = actor->body,
                     .move = move != nullptr ? std::optional(VecSlot{move->raw}) : std::nullopt,
                     .top_down = actor->top_down,
                     .speed_from_vel = actor->traits.whole_pixels,
                     .fixed_dt = steps ? model.clock.fixed_dt() : 0,
                     .least_speed = actor->playback ? kLeastRecordedSpeed : 0}));
  }
}

}  // namespace feelbench
