#include "feelbench/kernel/step.hpp"

#include <algorithm>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench {
namespace {

inline void run_phase(const Actor& actor, State& state, Phase phase) {
  if (actor.scripts->has_phase[static_cast<std::size_t>(phase)]) actor.machine.run(state, phase);
}

inline void move(const Actor& actor, State& state) {
  for (const script::HostAction& hook : actor.before_move) hook(state);
  actor.mover->move(state, state[kDtSlot]);
  for (const script::HostAction& hook : actor.after_move) hook(state);
  run_phase(actor, state, Phase::after_move);
}

void handle_events(const Actor& actor, State& state) {
  const bool buttons_changed = actor.input->sample(state);
  actor.scripts->timers.sample(state);
  if (buttons_changed) actor.input->send_events(state);
  for (const ActorScripts::EventRule& rule : actor.scripts->rules) {
    const bool held = state.flag(rule.held);
    state.set_flag(rule.held, rule.condition.holds(state));
    if (!held && state.flag(rule.held)) actor.machine.dispatch(state, rule.event);
  }
  actor.input->timeline().run_commands(state);
  actor.machine.settle(state);
  actor.machine.advance_clip(state);
}

void run_fixed_steps(const Clock& clock, double rate, const Actor& actor, State& state) {
  Moment& moment = state.moment;
  actor.input->keep_frame_edges(state);
  state[kDtSlot] = clock.fixed_dt();
  for (std::int64_t n = moment.fixed_done; n < moment.fixed_done + moment.fixed_due; ++n) {
    moment.move_begin = occurrence(n, rate);
    moment.move_end = occurrence(n + 1, rate);
    actor.input->show_unseen_edges(state);
    if (clock.interpolates()) state.set(actor.scripts->earlier_pos, state.get(actor.body.pos));
    run_phase(actor, state, Phase::fixed_update);
    if (actor.moves_on_fixed_step) move(actor, state);
  }
  actor.input->show_frame_edges(state);
  state[kDtSlot] = moment.frame_dt;
  moment.move_begin = moment.before;
  moment.move_end = moment.now;
}

void act(const Clock& clock, const Actor& actor, State& state) {
  handle_events(actor, state);
  if (const auto rate = clock.fixed_hz()) {
    run_fixed_steps(clock, *rate, actor, state);
  } else {
    run_phase(actor, state, Phase::fixed_update);
    if (actor.moves_on_fixed_step) move(actor, state);
  }
  run_phase(actor, state, Phase::update);
  if (!actor.moves_on_fixed_step) move(actor, state);
  run_phase(actor, state, Phase::late_update);
}

inline void record_motion(const Actor& actor, State& state) {
  const Vec3 pos = state.get(actor.body.pos);
  const Vec3 motion = (pos - state.get(actor.scripts->last_row_pos)) / state.moment.frame_dt;
  if (!std::isfinite(motion.x + motion.y + motion.z)) [[unlikely]] {
    fail(actor.place, "{}.pos stopped being finite", actor.name);
  }
  state.set(actor.body.motion, motion);
  state.set(actor.scripts->last_row_pos, pos);
}

void take_true_position(const Actor& actor, State& state) {
  if (state.flag(actor.scripts->drawn))
    state.set(actor.body.pos, state.get(actor.scripts->true_pos));
  state[actor.scripts->drawn] = 0;
}

/// Puts the revisions that are due into effect.
void revise(const Model& model, State& state) {
  while (state.revision < model.revisions.size() &&
         model.revisions[state.revision].frame <= state.moment.frame) {
    for (const auto& [slot, value] : model.revisions[state.revision++].changed_slots)
      state[slot] = value;
  }
}

void run_frame(const Model& model, State& state) {
  const bool interpolates = model.clock.interpolates();
  for (const auto& actor : model.actors) actor->input->timeline().read(state);
  for (const System* system : model.acting) system->before_actors(state);
  for (const System* system : model.showing) system->before_actors(state);
  model.timers.sample(state);
  if (interpolates) {
    for (const auto& actor : model.actors) take_true_position(*actor, state);
  }
  for (const auto& actor : model.actors) step_actor(model, *actor, state);
  for (const System* system : model.acting) system->step(state);
  if (interpolates) {
    for (const auto& actor : model.actors) take_drawn_position(model.clock, *actor, state);
  }
  for (const System* system : model.showing) system->step(state);
}

[[noreturn]] void fail_at_frame(const Error& error, const State& state) {
  std::string message = error.what();
  message.insert(std::min(message.find('\n'), message.size()),
                 fmt::format(" (frame {})", state.moment.frame));
  throw Error(message);
}

}  // namespace

void take_drawn_position(const Clock& clock, const Actor& actor, State& state) {
  const ActorScripts& parts = *actor.scripts;
  if (actor.moves_on_fixed_step && !actor.playback) {
    const Vec3 pos = state.get(actor.body.pos);
    if (state.flag(actor.body.teleported) || state.flag(actor.frozen))
      state.set(parts.earlier_pos, pos);
    const Moment& moment = state.moment;
    const Ticks last_step =
        occurrence(moment.fixed_done + moment.fixed_due, clock.fixed_hz().value_or(1));
    const double share = to_seconds(moment.now - last_step) / clock.fixed_dt();
    state.set(parts.true_pos, pos);
    state.set(actor.body.pos, lerp(state.get(parts.earlier_pos), pos, share));
    state[parts.drawn] = 1;
  }
  record_motion(actor, state);
}

void step_actor(const Model& model, const Actor& actor, State& state) {
  const bool interpolates = model.clock.interpolates();
  if (interpolates) take_true_position(actor, state);
  state[actor.body.teleported] = 0;
  actor.machine.begin_frame(state, state[actor.frozen] > 0);
  if (actor.playback) [[unlikely]] {
    actor.playback(state);
  } else if (state[actor.frozen] > 0) [[unlikely]] {
    state[actor.frozen] = std::max(state[actor.frozen] - 1, 0.0);
    actor.input->hold(state);
  } else {
    act(model.clock, actor, state);
  }
  if (!interpolates) record_motion(actor, state);
}

void start(const Model& model, State& state) try {
  model.clock.set_frame(state, 0);
  for (const auto& actor : model.actors) {
    if (actor->playback) {
      actor->playback(state);
    } else {
      actor->machine.start(state);
    }
    const Vec3 pos = state.get(actor->body.pos);
    state.set(actor->scripts->last_row_pos, pos);
    if (model.clock.interpolates()) state.set(actor->scripts->earlier_pos, pos);
  }
  for (const System* system : model.acting) system->start(state);
  for (const System* system : model.showing) system->start(state);
} catch (const Error& error) {
  fail_at_frame(error, state);
}

void step(const Model& model, State& state) try {
  model.clock.advance(state);
  if (!model.revisions.empty()) revise(model, state);
  run_frame(state.revision == 0 ? model : *model.revisions[state.revision - 1].model, state);
} catch (const Error& error) {
  fail_at_frame(error, state);
}

}  // namespace feelbench
