#include "feelbench/network/replica_rerun.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/motion/crowd_past.hpp"

namespace feelbench {

void ActorCopies::allocate(Layout& layout, const Region& region, std::size_t frames) {
  frames_ = frames;
  size_ = region.size();
  bytes_ = layout.block<std::byte>(frames * size_);
}

void RerunFeed::declare_smooth_time(Fields& smoothing) {
  smoothing.key("smooth_time", "The time over which a correction is shown; with 0, at once.")
      .number(smooth_time_, between(0, 60, "s"));
}

void RerunFeed::allocate(Builder& builder, ReplicaSite& site) {
  Layout& layout = builder.layout();
  model_ = &builder.model();
  site_ = &site;
  region_ = &layout.region(site.actor->name);
  crowd_ = site.actor->components.find<CrowdPast>();
  correction_ = layout.number(site.name + ".correction");
  replayed_ = layout.number(site.name + ".replayed");
  site.slots.correction = correction_;
  site.slots.replayed = replayed_;
  input_pipe_.allocate(layout, site.route, site.slots.traffic);
  memory_ = layout.block<Memory>();
}

std::size_t RerunFeed::keep_history(Layout& layout, Ticks span) {
  for (const InputChannel& input : site_->actor->input->channels()) {
    for (int part = 0; part < input.size; ++part)
      input_slots_.push_back(input.raw + static_cast<Slot>(part));
    if (input.is_button) input_slots_.push_back(input.tapped);
    input_bytes_ += input.is_button ? 1 : net::kFloatBytes * input.size;
  }
  past_ = layout.block<PastFrame>(static_cast<std::size_t>(span / site_->route.shortest_frame) + 4);
  inputs_ = layout.block<double>(past_.count * input_slots_.size());
  real_.allocate(layout, *region_, past_.count);
  workbench_ = layout.scratch_block<std::byte>(region_->size());
  if (crowd_ != nullptr) {
    const double seconds = to_seconds(span + 4 * site_->route.longest_frame);
    crowd_->keep(layout, past_.count,
                 static_cast<std::size_t>(std::ceil(seconds * clock().fixed_hz().value_or(0))));
  }
  return past_.count;
}

void RerunFeed::start(State& state) const {
  region_->save(state, real_.at(state, 0));
  note_inputs(state, 1);
  input_pipe_.take_turn(state);
  begin(state);
  show(state, {}, 0);
}

void RerunFeed::before_actors(State& state) const {
  const std::int64_t frame = state.moment.frame;
  state.all(past_)[index_of(frame)].input_changed = note_inputs(state, frame);
  region_->save(state, &state[workbench_]);
}

void RerunFeed::step(State& state) const {
  const Moment moment = state.moment;
  std::byte* real = real_.at(state, moment.frame);
  std::byte* alone = &state[workbench_];
  PastFrame& past = state.all(past_)[index_of(moment.frame)];
  past.pos = position(state);
  if (crowd_ != nullptr) crowd_->close_frame(state);
  region_->save(state, real);
  region_->restore(state, alone);
  simulate(state, moment.frame);
  region_->save(state, alone);
  past.disturbed = std::memcmp(alone, real, region_->size()) != 0;

  show(state, exchange(state, moment.frame), moment.now);
  region_->restore(state, real);
  // What a copy will hold if it hears nothing.
  note_inputs(state, moment.frame + 1);
}

bool RerunFeed::note_inputs(State& state, std::int64_t frame) const {
  const std::span<double> inputs = inputs_of(state, frame);
  bool changed = false;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    changed = changed || inputs[i] != state[input_slots_[i]];
    inputs[i] = state[input_slots_[i]];
  }
  return changed;
}

void RerunFeed::load_real(State& state, std::int64_t frame) const {
  region_->restore(state, real_.at(state, frame));
}

bool RerunFeed::run_copy(State& state, std::int64_t frame, Knowledge knows, bool faithful) const {
  const PastFrame& past = state.all(past_)[index_of(frame)];
  const bool right_input = knows.input || past.input_changed == 0;
  // `step` has run a faithful copy with the right input already, and found the real actor's row.
  if (past.disturbed != 0 ? knows.outside : faithful && right_input) {
    load_real(state, frame);
    return true;
  }
  if (knows.input) {
    const std::span<double> inputs = inputs_of(state, frame);
    for (std::size_t i = 0; i < inputs.size(); ++i) state[input_slots_[i]] = inputs[i];
  }
  simulate(state, frame);
  return false;
}

void RerunFeed::simulate(State& state, std::int64_t frame) const {
  const std::int64_t present = state.moment.frame;
  if (frame != present) clock().set_frame(state, frame);
  if (crowd_ != nullptr) crowd_->begin_rerun(state);
  step_actor(*model_, *site_->actor, state);
  if (crowd_ != nullptr) crowd_->end_rerun(state);
  if (clock().interpolates()) take_drawn_position(clock(), *site_->actor, state);
  if (frame != present) clock().set_frame(state, present);
}

void RerunFeed::send_input(State& state, std::int64_t repeated, std::int64_t acknowledged) const {
  if (!input_pipe_.take_turn(state)) return;
  std::int64_t& last_sent = state[memory_].last_sent;
  const InputPacket packet{0, std::max(acknowledged, last_sent - repeated) + 1, state.moment.frame};
  last_sent = packet.last;
  const auto frames = static_cast<double>(packet.last - packet.first + 1);
  input_pipe_.send(state, packet, site_->header_bytes + frames * input_bytes_);
}

void RerunFeed::show(State& state, const Rerun& rerun, Ticks now) const {
  Memory& memory = state[memory_];
  const net::Subject& copy = site_->source;
  const net::Subject& shown = site_->slots.shown;
  const bool cut = rerun.frame != memory.shown_frame && state.flag(copy.teleported);
  memory.shown_frame = rerun.frame;

  const double elapsed = to_seconds(now - memory.corrected_at);
  Vec3 offset = elapsed < smooth_time_ ? memory.offset * (1 - elapsed / smooth_time_) : Vec3{};
  if (smooth_time_ > 0 && (cut || rerun.correction != Vec3{})) {
    memory.offset = offset = cut ? Vec3{} : offset - rerun.correction;
    memory.corrected_at = now;
  }
  state.set(shown.pos, state.get(copy.pos) + offset);
  state.set(shown.vel, state.get(copy.vel));
  state[shown.facing] = state[copy.facing];
  state[shown.grounded] = state[copy.grounded];
  state.set_flag(shown.teleported, cut);
  state[site_->slots.as_of] = to_seconds(clock().time_of(rerun.frame));
  state[correction_] = length(rerun.correction);
  state[replayed_] = static_cast<double>(rerun.replayed);
}

}  // namespace feelbench
