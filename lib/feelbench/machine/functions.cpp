// The script functions that a machine gives its actor.
#include <algorithm>
#include <memory>

#include "feelbench/base/limits.hpp"
#include "feelbench/machine/interpreter.hpp"

namespace feelbench {
namespace {

using script::Call;
using script::Value;

StateId state_argument(const Chart& chart, Call& call) {
  const SourceText name = call.name(0);
  const std::optional<StateId> id = chart.find(name.text);
  if (!id) {
    fail(name.place, "unknown state '{}'{}", name.text, suggest(name.text, chart.state_names()));
  }
  return *id;
}

Value compile_in_state(const Machine::Parts& machine, Call& call) {
  call.expect(1, 1, "in_state(state)");
  return Value::number(machine.nodes[state_argument(machine.chart, call)].active);
}

Value compile_state_time(Machine::Parts& machine, Call& call) {
  call.expect(0, 1, "state_time() or state_time(state)");
  const StateId id = call.count() == 1 ? state_argument(machine.chart, call) : machine.compiling;
  if (machine.plain) return Value::number(kTimeSlot);
  // Only the ages that are read are kept, since a growing number makes every state a new one.
  machine.has_timers = true;
  machine.nodes[id].timed = true;
  if (id == kRootState) {
    for (Machine::Parts::Node& node : machine.nodes) node.timed = true;
  }
  Value result = call.result(1);
  call.emit([&machine, id, out = result.slots[0]](State& state) {
    const std::uint32_t count = state[machine.active_count];
    const StateId asked = id == kRootState && count > 0 ? state.all(machine.active)[count - 1] : id;
    state[out] = to_seconds(state.all(machine.ages)[asked]);
  });
  return result;
}

Value compile_event_call(Machine::Parts& machine, Call& call, bool external) {
  call.expect(1, 1, external ? "send(event)" : "raise(event)");
  if (machine.finished) fail(call.place(), "{}() cannot be used here", call.function());
  (external ? machine.sends : machine.raises) = true;
  call.emit([&machine, external, event = machine.event(call.name(0).text)](State& state) {
    if (machine.plain) return machine.note(state, Happening::Kind::ignored, event);
    Interpreter interpreter(machine, state);
    external ? interpreter.send(event) : interpreter.raise(event);
  });
  return Value::none();
}

Value compile_play(const Machine::Parts& machine, Call& call) {
  call.expect(1, 1, "play(clip)");
  const std::uint32_t clip = index_of_named(machine.chart.clips, call.name(0), "clip");
  call.emit([&machine, clip](State& state) { Interpreter(machine, state).play(clip); });
  return Value::none();
}

Value compile_stop_clip(const Machine::Parts& machine, Call& call) {
  call.expect(0, 0, "stop_clip()");
  if (!machine.chart.clips.empty())
    call.emit([&machine](State& state) { machine.stop_clip(state); });
  return Value::none();
}

/// Each call writes the routine out, and adds its length to the machine's `written`.
script::Function routine_function(const Routine& routine,
                                  const std::shared_ptr<std::int64_t>& written) {
  return [&routine, written, expanding = std::make_shared<bool>(false)](Call& call) {
    call.expect(0, 0, routine.name.text + "()");
    if (*expanding) fail(call.place(), "the routine '{}' calls itself", routine.name.text);
    constexpr int kCostOfLine = 16;
    for (const SourceText& line : routine.lines) *written += std::ssize(line.text) + kCostOfLine;
    if (*written > limits::kRoutineBytes) {
      fail(call.place(), "written out at every call, the routines pass the limit of {} MiB",
           limits::kRoutineBytes >> 20);
    }
    *expanding = true;
    call.expand(routine.lines);
    *expanding = false;
    return Value::none();
  };
}

}  // namespace

void Machine::Parts::define_functions(script::Scope& scope) {
  // `In` is SCXML's name for it.
  for (const char* name : {"in_state", "In"}) {
    scope.define_function(name, [this](Call& call) { return compile_in_state(*this, call); });
  }
  scope.define_function("state_time",
                        [this](Call& call) { return compile_state_time(*this, call); });
  scope.define_function("raise",
                        [this](Call& call) { return compile_event_call(*this, call, false); });
  scope.define_function("send",
                        [this](Call& call) { return compile_event_call(*this, call, true); });
  scope.define_function("play", [this](Call& call) { return compile_play(*this, call); });
  scope.define_function("stop_clip", [this](Call& call) { return compile_stop_clip(*this, call); });
  define_routines(scope);
}

void Machine::Parts::define_routines(script::Scope& scope) const {
  const auto written = std::make_shared<std::int64_t>(0);
  for (const Routine& routine : chart.routines) {
    scope.define_function(routine.name.text, routine_function(routine, written));
  }
}

}  // namespace feelbench
