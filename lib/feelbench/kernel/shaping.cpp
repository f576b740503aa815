#include "feelbench/kernel/shaping.hpp"

#include <algorithm>

namespace feelbench {

void Shaping::declare(Fields& fields) {
  fields.key("delay", "How long the game takes to see a change.")
      .number(delay, between(0, 60, "s"));
  fields.key("dead_zone", "A stick pushed no further than this reads 0.")
      .number(dead_zone, between(0, 0.99));
  fields.key("dead_zone_shape", "Whether the zone applies to the stick's length or to each axis.")
      .choice(zone, {"radial", "axial"});
  fields.key("rescale", "Stretches what lies outside the dead zone over 0 to 1.").flag(rescale);
  fields.key("ramp", "Unity's GetAxis smoothing of keys; {} gives its defaults.")
      .object([&](Fields& ramp) {
        ramps = true;
        ramp.key("sensitivity", "How fast the value moves towards a held key.")
            .number(sensitivity, positive("1/s"));
        ramp.key("gravity", "How fast it returns to 0 with no key held.")
            .number(gravity, positive("1/s"));
        ramp.key("snap", "Goes to 0 at once when the opposite key is pressed.").flag(snap);
      });
}

Shaper::Shaper(Shaping settings, Layout& layout, Ticks shortest_frame)
    : settings_(std::move(settings)),
      queue_(layout.block<Queue>()),
      pending_(layout.block<Pending>(
          static_cast<std::size_t>(to_ticks(settings_.delay) / shortest_frame) + 2)) {}

InputSample Shaper::delayed(State& state, InputSample raw) const {
  Queue& queue = state[queue_];
  const std::span<Pending> ring = state.all(pending_);
  const Ticks now = state.moment.before;
  ring[(queue.first + queue.count++) % ring.size()] = {now + to_ticks(settings_.delay), raw};
  double tapped = 0;
  while (queue.count > 0 && ring[queue.first].due <= now) {
    queue.arrived = ring[queue.first].sample.value;
    tapped = std::max(tapped, ring[queue.first].sample.tapped);
    queue.first = (queue.first + 1) % pending_.count;
    --queue.count;
  }
  return {queue.arrived, tapped};
}

double Shaper::past_dead_zone(double size) const {
  if (size <= settings_.dead_zone) return 0;
  return settings_.rescale ? std::min((size - settings_.dead_zone) / (1 - settings_.dead_zone), 1.0)
                           : size;
}

double Shaper::ramp(double from, double to, double dt) const {
  if (settings_.snap && from * to < 0) from = 0;
  const double next =
      move_toward(from, to, (to == 0 ? settings_.gravity : settings_.sensitivity) * dt);
  // Twenty steps of 0.05 must arrive, though their sum falls short in the last bit.
  return std::abs(next - to) < 1e-12 ? to : next;
}

InputSample Shaper::apply(State& state, InputSample raw, Vec3 shown) const {
  InputSample sample = delayed(state, raw);
  Vec3& value = sample.value;
  if (settings_.dead_zone > 0) {
    sample.tapped = 0;
    value = settings_.zone == Shaping::Zone::radial
                ? normalize(value) * past_dead_zone(length(value))
                : Vec3{sign(value.x) * past_dead_zone(std::abs(value.x)),
                       sign(value.y) * past_dead_zone(std::abs(value.y))};
  }
  if (settings_.ramps) {
    const double dt = state.moment.frame_dt;
    value = {ramp(shown.x, value.x, dt), ramp(shown.y, value.y, dt)};
  }
  return sample;
}

}  // namespace feelbench
