#include "feelbench/network/sender.hpp"

namespace feelbench::net {
namespace {

double quantized(double value, double step) {
  if (step == 0) return value;
  const double steps = std::round(value / step);
  return std::isfinite(steps) ? steps * step : value;
}

Vec3 quantized(Vec3 value, double step) {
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
  if (protocol_.acceleration && dt > 0) {
    const Vec3 change = (state.get(subject.vel) - memory.vel) / dt;
    memory.acceleration = sustained(change, memory.change);
    memory.change = change;
    memory.vel = state.get(subject.vel);
  }
  if (!pipe.take_turn(state)) return;

  Snapshot next = sample(state, subject);
  const Pose pose{state.get(subject.pos), state[subject.facing]};
  const bool still = pose.pos == memory.last_turn.pos && pose.facing == memory.last_turn.facing;
  memory.last_turn = pose;
  if (protocol_.threshold > 0 && now > 0 && !differs(next, memory.sent)) {
    if (!still) return;
    if (memory.sent.resting != 0 && next.pose.pos == memory.sent.pose.pos) {
      memory.rested_until = now;
      return;
    }
    // One last update says exactly where the actor stopped, and that it did.
    next.resting = 1;
    next.vel = next.acceleration = {};
  }
  memory.sent = next;
  pipe.send(state, next, bytes_of(next));
}

Snapshot Sender::sample(const State& state, const Subject& subject) const {
  const Memory& memory = state[memory_];
  return {.stamp = state.moment.now,
          .pose = {quantized(state.get(subject.pos), quantize_),
                   quantized(state[subject.facing], quantize_facing_)},
          .vel = quantized(state.get(subject.vel), quantize_),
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
