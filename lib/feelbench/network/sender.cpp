#include "feelbench/network/sender.hpp"
#include <utility>

namespace feelbench::net {
namespace {

double quantized(double value, double step) {
  if (step == 0) return value;
  const double steps = std::round(value / step);
  return std::isfinite(steps) ? steps * step : value;
}

inline Vec3 quantized(Vec3 value, double step) {
  if (step == 0) return value;
  return {quantized(value.x, step), quantized(value.y, step), quantized(value.z, step)};
}

/// A float, or a signed count of steps at seven bits a byte.
double number_bytes(double value, double step) {
  if (step == 0) return kFloatBytes;
  double bytes = 1;
  double reach = 64 * step;
  while (std::abs(value) >= reach && bytes < 10) {
    reach *= 128;
    ++bytes;
  }
  return bytes;
}

/// The part of two frames' accelerations that they share. A jump's kick lasts a single frame, and
/// must not be carried forward as gravity is.
Vec3 sustained(Vec3 a, Vec3 b) {
  Vec3 both;
  for (int axis = 0; axis < 3; ++axis) {
    both[axis] = clamp(a[axis], std::min(b[axis], 0.0), std::max(b[axis], 0.0));
  }
  return both;
}

}  // namespace

void Sender::declare(Fields& replica) {
  replica
      .key("threshold",
           "How far the actor must move for an update to be sent. With 0 every update is, which "
           "is the default for all but `unet`.")
      .number(threshold_, at_least(0, "length"));
  replica.key("facing_threshold", "With a `threshold`, a turn of more than this is also sent.")
      .number(facing_threshold_, between(0, 180, "deg"));
  replica.key("quantize", "The step to which positions and velocities are rounded; 0 for none.")
      .number(quantize_, at_least(0, "length"));
  replica.key("quantize_facing", "The step to which facings are rounded; 0 for none.")
      .number(quantize_facing_, between(0, 360, "deg"));
  Setting cuts = replica.key("cuts",
                             "Whether a teleport is shown as a cut. By default it is, except with "
                             "`lerp` and the engines' models.");
  bool chosen = true;
  cuts.flag(chosen);
  if (cuts.given()) cuts_ = chosen;
}

void Sender::allocate(Layout& layout, const Protocol& protocol, double header_bytes) {
  protocol_ = protocol;
  protocol_.threshold = threshold_.value_or(protocol.threshold);
  protocol_.cuts = cuts_.value_or(protocol.cuts);
  dims_ = layout.dims();
  header_bytes_ = header_bytes;
  memory_ = layout.block<Memory>();
}

Snapshot Sender::start(State& state, const Subject& subject) const {
  Memory& memory = state[memory_];
  memory.vel = state.get(subject.vel);
  return memory.sent = sample(state, subject);
}

void Sender::step(State& state, const Subject& subject, const Pipe<Snapshot>& pipe,
                  double dt) const {
  Memory& memory = state[memory_];
  const Ticks now = state.moment.now;
  if (protocol_.cuts && state.flag(subject.teleported)) memory.teleported_at = now;
  const Vec3 before = std::exchange(memory.vel, velocity(state, subject));
  if (protocol_.acceleration && dt > 0) {
    const Vec3 change = (memory.vel - before) / dt;
    memory.acceleration = sustained(change, memory.change);
    memory.change = change;
  }
  if (!pipe.take_turn(state)) return;

  const bool beats = protocol_.heartbeat_hz > protocol_.send_hz;
  const bool due = !beats || take_turn(memory.next_update, now, protocol_.send_hz);
  if (const std::optional<Snapshot> update = due ? next_update(state, subject) : std::nullopt) {
    pipe.send(state, *update, bytes_of(*update));
  } else if (beats) {
    pipe.send(state, {.stamp = now, .time_only = 1}, header_bytes_);
  }
}

inline Vec3 Sender::velocity(const State& state, const Subject& subject) const {
  const Moment& moment = state.moment;
  const Vec3 vel = state.get(subject.vel);
  if (!subject.motion || moment.frame == 0 || state.flag(subject.teleported)) return vel;
  Vec3 motion = state.get(*subject.motion);
  if (subject.fixed_dt > 0) {
    if (moment.fixed_due == 0) return state[memory_].vel;
    motion =
        motion * (moment.frame_dt / (static_cast<double>(moment.fixed_due) * subject.fixed_dt));
  }
  // Where nothing stopped the actor, `vel` is the same figure without the rounding.
  return length_squared(motion - vel) <= 1e-18 * length_squared(vel) ? vel : motion;
}

std::optional<Snapshot> Sender::next_update(State& state, const Subject& subject) const {
  Memory& memory = state[memory_];
  const Ticks now = state.moment.now;
  Snapshot next = sample(state, subject);
  const Pose pose{state.get(subject.pos), state[subject.facing]};
  const bool still = pose.pos == memory.last_turn.pos && pose.facing == memory.last_turn.facing;
  memory.last_turn = pose;
  if (protocol_.threshold > 0 && now > 0 && !differs(next, memory.sent)) {
    if (!still) return std::nullopt;
    if (memory.sent.resting != 0 && next.pose.pos == memory.sent.pose.pos) {
      memory.rested_until = now;
      return std::nullopt;
    }
    // One last update says exactly where the actor stopped, and that it did.
    next.resting = 1;
    next.vel = next.acceleration = {};
  }
  return memory.sent = next;
}

Snapshot Sender::sample(const State& state, const Subject& subject) const {
  const Memory& memory = state[memory_];
  return {.stamp = state.moment.now,
          .pose = {quantized(state.get(subject.pos), quantize_),
                   quantized(state[subject.facing], quantize_facing_)},
          .vel = quantized(memory.vel, quantize_),
          .acceleration = quantized(memory.acceleration, quantize_),
          .teleported_at = memory.teleported_at,
          .rested_until = memory.rested_until,
          .grounded = state.flag(subject.grounded) ? 1U : 0U};
}

bool Sender::differs(const Snapshot& next, const Snapshot& sent) const {
  return distance(next.pose.pos, sent.pose.pos) > protocol_.threshold ||
         std::abs(wrap_degrees(next.pose.facing - sent.pose.facing)) > facing_threshold_ ||
         next.teleported_at != sent.teleported_at;
}

double Sender::bytes_of(const Snapshot& snapshot) const {
  double bytes = header_bytes_ + number_bytes(snapshot.pose.facing, quantize_facing_);
  for (int axis = 0; axis < dims_; ++axis) {
    bytes += number_bytes(snapshot.pose.pos[axis], quantize_);
    if (protocol_.velocity) bytes += number_bytes(snapshot.vel[axis], quantize_);
    if (protocol_.acceleration) bytes += number_bytes(snapshot.acceleration[axis], quantize_);
  }
  return bytes;
}

}  // namespace feelbench::net
