#include "feelbench/kernel/step.hpp"

#include <algorithm>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench {
namespace {

/// A value of `teleported` that lasts into the next frame.
constexpr double kPlacedBetweenFrames = 2;

inline void run_phase(const Actor& actor, State& state, Phase phase) {
  const auto index = static_cast<std::size_t>(phase);
  if (!actor.plan.has_phase[index]) return;
  if (const script::Program* program = actor.plan.sole_program[index]) return program->run(state);
  actor.machine.run(state, phase);
}

inline void move(const Actor& actor, State& state) {
  if (actor.plan.has_before_move) {
    for (const script::HostAction& hook : actor.before_move) hook(state);
  }
  actor.mover->move(state, state[kDtSlot]);
  for (const script::HostAction& hook : actor.after_move) hook(state);
  run_phase(actor, state, Phase::after_move);
}

[[gnu::noinline]] void run_rules_and_commands(const Actor& actor, State& state) {
  for (const ActorScripts::EventRule& rule : actor.scripts->rules) {
    const bool held = state.flag(rule.held);
    state.set_flag(rule.held, rule.condition.holds(state));
    if (!held && state.flag(rule.held)) actor.machine.dispatch(state, rule.event);
  }
  actor.input->timeline().run_commands(state);
}

inline void handle_events(const Actor& actor, State& state) {
  const FramePlan& plan = actor.plan;
  const bool buttons_changed = plan.samples_input && actor.input->sample(state);
  if (!buttons_changed && plan.only_buttons_send) return;
  if (plan.has_timers) actor.scripts->timers.sample(state);
  if (buttons_changed) actor.input->send_events(state);
  if (plan.has_rules_or_commands) run_rules_and_commands(actor, state);
  if (!plan.settles) return;
  actor.machine.settle(state);
  actor.machine.advance_clip(state);
}

[[gnu::noinline]] void sit_out_frame(const Actor& actor, State& state) {
  actor.machine.begin_frame(state, state[actor.frozen] > 0);
  if (actor.playback) return actor.playback(state);
  state[actor.frozen] = std::max(state[actor.frozen] - 1, 0.0);
  actor.input->hold(state);
}

/// Returns whether the actor runs its scripts in this frame: not if it is frozen or played back.
inline bool begin_frame(const Actor& actor, State& state) {
  if (state.flag(actor.body.teleported)) [[unlikely]]
    state.set_flag(actor.body.teleported, state[actor.body.teleported] == kPlacedBetweenFrames);
  if (state[actor.frozen] > 0 || actor.playback) [[unlikely]] {
    sit_out_frame(actor, state);
    return false;
  }
  actor.machine.begin_frame(state, false);
  handle_events(actor, state);
  return true;
}

inline void fixed_update(const Actor& actor, State& state) {
  run_phase(actor, state, Phase::fixed_update);
  if (actor.moves_on_fixed_step) move(actor, state);
}

inline void update(const Actor& actor, State& state) {
  run_phase(actor, state, Phase::update);
  if (!actor.moves_on_fixed_step) move(actor, state);
  run_phase(actor, state, Phase::late_update);
}

inline void take_fixed_step(const Clock& clock, const Actor& actor, State& state) {
  actor.input->show_unseen_edges(state);
  if (clock.interpolates()) state.set(actor.scripts->earlier_pos, state.get(actor.body.pos));
  fixed_update(actor, state);
}

/// Calls `take_step` for each fixed step of the frame, with the state's `dt` and span set to it.
template <class TakeStep>
void each_fixed_step(const Clock& clock, double rate, State& state, const TakeStep& take_step) {
  Moment& moment = state.moment;
  state[kDtSlot] = clock.fixed_dt();
  for (std::int64_t n = moment.fixed_done; n < moment.fixed_done + moment.fixed_due; ++n) {
    moment.move_begin = occurrence(n, rate);
    moment.move_end = occurrence(n + 1, rate);
    take_step();
  }
  state[kDtSlot] = moment.frame_dt;
  moment.move_begin = moment.game_before;
  moment.move_end = moment.game_now;
}

[[noreturn, gnu::noinline]] void fail_for_position(const Actor& actor) {
  fail(actor.place, "{}.pos stopped being finite", actor.name);
}

inline void record_motion(const Actor& actor, State& state) {
  const Vec3 pos = state.get(actor.body.pos);
  const Vec3 motion = (pos - state.get(actor.plan.last_row_pos)) / state.moment.frame_dt;
  if (std::isnan((motion.x + motion.y + motion.z) * 0)) [[unlikely]]
    fail_for_position(actor);
  state.set(actor.body.motion, motion);
  state.set(actor.plan.last_row_pos, pos);
}

void take_true_position(const Actor& actor, State& state) {
  if (state.flag(actor.scripts->drawn))
    state.set(actor.body.pos, state.get(actor.scripts->true_pos));
  state[actor.scripts->drawn] = 0;
}

/// For a frame with several fixed steps: every actor takes one before any takes the next, so that
/// none sees another more than a step away.
void step_actors_in_turn(const Model& model, double rate, State& state) {
  const auto each_running = [&](const auto& work) {
    for (const Actor* actor : model.turns) {
      if (state.flag(actor->scripts->running)) work(*actor);
    }
  };
  for (const auto& actor : model.actors)
    state.set_flag(actor->scripts->running, begin_frame(*actor, state));
  each_running([&](const Actor& actor) { actor.input->keep_frame_edges(state); });
  each_fixed_step(model.clock, rate, state, [&] {
    each_running([&](const Actor& actor) { take_fixed_step(model.clock, actor, state); });
  });
  each_running([&](const Actor& actor) { actor.input->show_frame_edges(state); });
  each_running([&](const Actor& actor) { update(actor, state); });
  if (model.clock.interpolates()) return;
  for (const auto& actor : model.actors) record_motion(*actor, state);
}

/// Puts the revisions that are due into effect, and gives the model as it then is.
[[gnu::noinline]] const Model* revise(const Model& model, State& state) {
  while (state.revision < model.revisions.size() &&
         model.revisions[state.revision].frame <= state.moment.frame) {
    for (const auto& [slot, value] : model.revisions[state.revision++].changed_slots)
      state[slot] = value;
  }
  return state.revision == 0 ? &model : model.revisions[state.revision - 1].model.get();
}

/// An actor's frame under a clock with no fixed step.
inline void step_plainly(const Actor& actor, State& state) {
  if (begin_frame(actor, state)) {
    fixed_update(actor, state);
    update(actor, state);
  }
  record_motion(actor, state);
}

[[gnu::noinline]] void simulate_with_fixed_steps(const Model& model, State& state) {
  const bool interpolates = model.clock.interpolates();
  if (interpolates) {
    for (const auto& actor : model.actors) take_true_position(*actor, state);
  }
  if (state.moment.fixed_due > 1) {
    step_actors_in_turn(model, model.clock.fixed_hz().value_or(1), state);
  } else {
    for (const Actor* actor : model.turns) step_actor(model, *actor, state);
  }
  for (const System* system : model.simulating) system->step(state);
  if (interpolates) {
    for (const auto& actor : model.actors) take_drawn_position(model.clock, *actor, state);
  }
}

void run_frame(const Model& model, State& state) {
  const bool has_systems = model.has_stepping_systems;
  for (const Timeline* timeline : model.timelines) timeline->read(state);
  if (has_systems) {
    for (const System* system : model.simulating) system->before_actors(state);
    for (const System* system : model.presenting) system->before_actors(state);
  }
  model.timers.sample(state);
  if (model.clock.fixed_hz()) {
    simulate_with_fixed_steps(model, state);
  } else {
    for (const Actor* actor : model.turns) step_plainly(*actor, state);
    if (!has_systems) return;
    for (const System* system : model.simulating) system->step(state);
  }
  for (const System* system : model.presenting) system->step(state);
}

[[noreturn, gnu::noinline]] void fail_at_frame(const Error& error, const State& state) {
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
    const double share = to_seconds(moment.game_now - last_step) / clock.fixed_dt();
    state.set(parts.true_pos, pos);
    state.set(actor.body.pos, lerp(state.get(parts.earlier_pos), pos, share));
    state[parts.drawn] = 1;
  }
  record_motion(actor, state);
}

void note_placed(const Model& model, const Actor& actor, State& state) {
  state[actor.body.teleported] = kPlacedBetweenFrames;
  if (!actor.playback) actor.mover->settle(state);
  if (model.clock.interpolates()) {
    state.set(actor.scripts->earlier_pos, state.get(actor.body.pos));
    state[actor.scripts->drawn] = 0;
  }
}

void step_actor(const Model& model, const Actor& actor, State& state) {
  const std::optional<double> rate = model.clock.fixed_hz();
  if (!rate) return step_plainly(actor, state);
  const bool interpolates = model.clock.interpolates();
  if (interpolates) take_true_position(actor, state);
  if (begin_frame(actor, state)) {
    actor.input->keep_frame_edges(state);
    each_fixed_step(model.clock, *rate, state, [&] { take_fixed_step(model.clock, actor, state); });
    actor.input->show_frame_edges(state);
    update(actor, state);
  }
  if (!interpolates) record_motion(actor, state);
}

void start(const Model& model, State& state) try {
  model.layout.seed_streams(state);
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
  for (const System* system : model.simulating) system->start(state);
  for (const System* system : model.presenting) system->start(state);
} catch (const Error& error) {
  fail_at_frame(error, state);
}

[[gnu::flatten]] void step(const Model& model, State& state) try {
  model.clock.advance(state);
  run_frame(model.revisions.empty() ? model : *revise(model, state), state);
} catch (const Error& error) {
  fail_at_frame(error, state);
}

}  // namespace feelbench
