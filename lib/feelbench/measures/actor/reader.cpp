#include "feelbench/measures/actor/reader.hpp"

#include <cmath>
#include <utility>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/replay/recorded_actor.hpp"

namespace feelbench {
namespace {

/// Nets out, along each axis, two displacements that oppose each other. Then a script that holds
/// the body back after a fixed step, as at the edge of the screen, shortens that step.
void cancel_opposed(Vec3& a, Vec3& b) {
  for (int axis = 0; axis < 3; ++axis) {
    if (a[axis] * b[axis] >= 0) continue;
    Vec3& larger = std::abs(a[axis]) > std::abs(b[axis]) ? a : b;
    Vec3& smaller = &larger == &a ? b : a;
    larger[axis] += std::exchange(smaller[axis], 0);
  }
}

Vec3 without_rounding(Vec3 moved) { return length_squared(moved) < 1e-18 ? Vec3{} : moved; }

}  // namespace

ActorReader::ActorReader(const Model& model, const Actor& actor)
    : body_(actor.body),
      side_view_(model.dims == 2),
      top_down_(side_view_ && actor.top_down),
      may_be_top_down_(side_view_ && !top_down_),
      from_vel_(actor.traits.whole_pixels) {
  if (const InputChannel* move = actor.input->find("move")) move_ = VecSlot{move->raw};
  if (actor.playback) {
    least_speed_ = kLeastRecordedSpeed;
    recorded_ = actor.components.find<RecordedSteps>();
    by_frames_ = recorded_ == nullptr;
    return;
  }
  fixed_hz_ = model.clock.fixed_hz();
  mover_steps_ = moved_in_steps_ = fixed_hz_ && actor.moves_on_fixed_step;
  if (actor.scripts->scripted_motion) scripted_ = actor.scripts.get();
  if (mover_steps_ && model.clock.interpolates()) interpolated_ = actor.scripts.get();
  by_frames_ = !mover_steps_ && scripted_ == nullptr;
}

[[gnu::noinline]] ActorRow ActorReader::corrected(const State& state) {
  ActorRow row = as_it_stands(state);
  // Being placed before the run starts is no teleport.
  row.teleported = row.frame > 0 && state.flag(body_.teleported);
  if (recorded_ != nullptr) {
    follow_recording(state, row);
  } else if (!by_frames_) {
    follow_steps(state, row);
  } else if (row.teleported) {
    row.velocity = state.get(body_.vel);
  }
  return row;
}

void ActorReader::follow_recording(const State& state, ActorRow& row) {
  row.ended = static_cast<Ticks>(state[recorded_->time]);
  row.began = row.frame == 0 ? row.ended : last_ended_;
  row.stepped = row.ended > row.began || row.frame == 0 || row.teleported;
  row.velocity = state.get(recorded_->velocity);
  last_ended_ = row.ended;
}

void ActorReader::follow_steps(const State& state, ActorRow& row) {
  const Moment& moment = state.moment;
  if (interpolated_ != nullptr && row.frame > 0) {
    Vec3 drawn = state.get(body_.motion);
    if (!top_down_) drawn.y = 0;
    row.seen_moving = drawn != Vec3{} && !row.teleported;
    row.pos = state.get(interpolated_->true_pos);
  }
  const Vec3 moved = row.pos - std::exchange(last_pos_, row.pos);
  Vec3 in_frame;
  Vec3 in_steps;
  if (scripted_ != nullptr && scripted_->scripted_motion) {
    const Vec3 frames = state.get(scripted_->scripted_motion->in_frames);
    const Vec3 steps = state.get(scripted_->scripted_motion->in_steps);
    in_frame = frames - std::exchange(scripted_in_frames_, frames);
    in_steps = steps - std::exchange(scripted_in_steps_, steps);
    row.pushed_up = row.pushed_up || in_frame.y + in_steps.y > 0;
  }
  if (row.frame == 0) return;

  // The mover made the rest of the displacement, unless that cannot tell its speed.
  const bool from_vel = from_vel_ || row.teleported;
  if (!from_vel)
    (mover_steps_ ? in_steps : in_frame) = moved - (mover_steps_ ? in_frame : in_steps);
  if (scripted_ != nullptr) {
    cancel_opposed(in_frame, in_steps);
    in_frame = without_rounding(in_frame);
    in_steps = without_rounding(in_steps);
  }
  const double rate = fixed_hz_.value_or(1);
  if (moment.fixed_due > 0)
    step_velocity_ = in_steps * (rate / static_cast<double>(moment.fixed_due));
  row.velocity = in_frame / moment.frame_dt + step_velocity_;
  if (from_vel) row.velocity += state.get(body_.vel);

  moved_in_steps_ = moved_in_steps_ || in_steps != Vec3{};
  const bool stops_in_frame = std::exchange(moved_in_frame_, in_frame != Vec3{});
  if (!moved_in_steps_ || moved_in_frame_ || stops_in_frame) return;
  row.stepped = moment.fixed_due > 0 || row.teleported;
  const Ticks skipped = moment.now - moment.game_now;
  row.began = occurrence(moment.fixed_done, rate) + skipped;
  row.ended = occurrence(moment.fixed_done + moment.fixed_due, rate) + skipped;
}

}  // namespace feelbench
