// A machine's work in a frame. build.cpp holds what it does at load.
#include "feelbench/machine/machine.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/machine/interpreter.hpp"

namespace feelbench {
namespace {

[[gnu::flatten, gnu::noinline]] void run_states(const Machine::Parts& parts, State& state,
                                                Phase phase) {
  Interpreter(parts, state).run(phase);
}

[[gnu::noinline]] void pass_time(const Machine::Parts& parts, State& state) {
  Interpreter(parts, state).pass_time(state.moment.game_now - state.moment.game_before);
}

}  // namespace

Machine::Machine() : parts_(std::make_unique<Parts>()) {}
Machine::~Machine() = default;

void Machine::Parts::note(State& state, Happening::Kind kind, std::uint32_t id) const {
  Record& frame = state[record];
  if (frame.count == frame.entries.size()) {
    frame.overflowed = 1;
  } else {
    frame.entries[frame.count++] = Happening{kind, id};
  }
}

void Machine::start(State& state) const {
  if (parts_->plain)
    return parts_->programs[parts_->nodes[kRootState].lists[kEnterList]].run(state);
  Interpreter(*parts_, state).start();
}

void Machine::forget_frame(State& state) const {
  Parts::Record& record = state[parts_->record];
  if (record.count != 0) {
    std::fill_n(record.entries.begin(), std::exchange(record.count, 0), Happening{});
    record.overflowed = 0;
  }
  if (!parts_->clips.empty()) state[parts_->playing].started_this_frame = 0;
}

[[gnu::flatten]] void Machine::begin_frame(State& state, bool frozen) const {
  forget_frame(state);
  if (parts_->plain) return;
  state[parts_->work] = {};
  if (parts_->has_timers && !frozen) pass_time(*parts_, state);
}

void Machine::dispatch(State& state, EventId event) const {
  if (parts_->plain) return parts_->note(state, Happening::Kind::ignored, event);
  Interpreter(*parts_, state).send(event);
}

void Machine::settle(State& state) const {
  if (parts_->settles) Interpreter(*parts_, state).settle();
}

bool Machine::acts_unprompted() const { return parts_->settles || !parts_->clips.empty(); }

void Machine::advance_clip(State& state) const {
  if (!parts_->clips.empty()) Interpreter(*parts_, state).advance_clip();
}

bool Machine::has(Phase phase) const { return parts_->has_phase[static_cast<std::size_t>(phase)]; }

void Machine::run(State& state, Phase phase) const {
  if (!parts_->plain) return run_states(*parts_, state, phase);
  sole_program(phase)->run(state);
}

const script::Program* Machine::sole_program(Phase phase) const {
  if (!parts_->plain) return nullptr;
  return &parts_->programs[parts_->nodes[kRootState].lists[static_cast<std::size_t>(phase)]];
}

const Chart& Machine::chart() const { return parts_->chart; }

std::span<const StateId> Machine::active(const State& state) const {
  if (parts_->plain) return {&kRootState, 1};
  return state.all(parts_->active).first(state[parts_->active_count]);
}

std::vector<std::string> Machine::configuration(const State& state) const {
  std::vector<std::string> ids;
  for (const StateId id : active(state)) {
    if (id != kRootState && parts_->nodes[id].leaf) ids.push_back(chart().states[id].id.text);
  }
  return ids;
}

std::span<const Happening> Machine::happenings(const State& state) const {
  const Parts::Record& record = state[parts_->record];
  return {record.entries.data(), record.count};
}

bool Machine::accepted(const State& state, EventId event) const {
  const std::span<const Happening> entries = happenings(state);
  return std::any_of(entries.begin(), entries.end(), [&](Happening entry) {
    return entry.kind == Happening::Kind::accepted && entry.id == event;
  });
}

void Machine::append_events(const State& state, std::string& out) const {
  const Parts& parts = *parts_;
  const Parts::Record& record = state[parts.record];
  // Where there is no state to accept an event, marking each one would say nothing.
  const bool marks = parts.nodes.size() > 1 || !parts.edges.empty();
  for (std::uint32_t i = 0; i < record.count; ++i) {
    const Happening entry = record.entries[i];
    if (i > 0) out += ' ';
    if (entry.kind == Happening::Kind::hidden_clip) {
      out.append("unseen:").append(parts.chart.clips[entry.id].name.text);
      continue;
    }
    if (marks && entry.kind == Happening::Kind::ignored) out += "ignored:";
    out += parts.event_names[entry.id];
  }
  if (record.overflowed != 0) out += " ...";
}

std::optional<EventId> Machine::find_event(std::string_view name) const {
  const auto found = parts_->event_ids.find(name);
  return found == parts_->event_ids.end() ? std::nullopt : std::optional(found->second);
}

const std::vector<std::string>& Machine::event_names() const { return parts_->event_names; }

ClipPosition Machine::clip(const State& state) const {
  const std::uint32_t playing = parts_->clips.empty() ? 0 : state[parts_->playing].clip;
  if (playing == 0) return {};
  return {&parts_->chart.clips[playing - 1], static_cast<int>(state[parts_->clip_frame])};
}

bool Machine::take_clip_change(State& state) const {
  return !parts_->clips.empty() && std::exchange(state[parts_->playing].changed, 0) != 0;
}

bool Machine::ever_entered(const State& state, StateId id) const {
  return parts_->plain || state.all(parts_->entered)[id];
}

bool Machine::ever_taken(const State& state, std::size_t transition) const {
  return state.all(parts_->taken)[transition];
}

}  // namespace feelbench
