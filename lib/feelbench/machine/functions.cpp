#include "feelbench/machine/functions.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "feelbench/base/limits.hpp"
#include "feelbench/machine/interpreter.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

using script::Call;
using script::Value;

StateId state_argument(const Chart& chart, Call& call) {
  const SourceText name = call.label(0);
  const std::optional<StateId> id = chart.find(name.text);
  if (!id) {
    fail(name.place, "unknown state '{}'{}", name.text, suggest(name.text, chart.state_names()));
  }
  return *id;
}

Value compile_in_state(Machine::Parts& machine, Call& call) {
  return Value::number(machine.nodes[state_argument(machine.chart, call)].active);
}

Value compile_state_time(Machine::Parts& machine, Call& call) {
  const StateId id = call.count() == 1 ? state_argument(machine.chart, call) : machine.compiling;
  if (machine.plain) return Value::number(kTimeSlot);
  // Only the ages that are read are kept, since a growing number makes every state a new one.
  machine.has_timers = true;
  machine.nodes[id].timed = true;
  if (id == kRootState) {
    for (Machine::Parts::Node& node : machine.nodes) node.timed = true;
  }
  return call.emit_number([&machine, id](State& state) {
    const std::uint32_t count = state[machine.active_count];
    const StateId asked = id == kRootState && count > 0 ? state.all(machine.active)[count - 1] : id;
    return to_seconds(state.all(machine.ages)[asked]);
  });
}

Value compile_delayed_send(Machine::Parts& machine, Call& call) {
  if (machine.plain)
    fail(call.place(), "a delayed event needs a machine with states or transitions to receive it");
  const EventId event = machine.event(call.label(0).text);
  const bool has_id = call.count() == 3;
  const std::uint32_t id = machine.send_id(call.label(has_id ? 2 : 0).text, !has_id);
  machine.delayed_events.insert(event);
  call.emit([&machine, event, id, seconds = call.number(1), place = call.place()](State& state) {
    Interpreter(machine, state).send_after(state[seconds], event, id, place);
  });
  return Value::none();
}

Value compile_cancel(Machine::Parts& machine, Call& call) {
  if (machine.finished) fail(call.place(), "cancel() cannot be used here");
  call.emit([&machine, index = machine.cancellations.size()](State& state) {
    if (machine.pending.count != 0)
      Interpreter(machine, state).cancel(machine.cancellations[index].second);
  });
  machine.cancellations.emplace_back(call.label(0).text, 0);
  return Value::none();
}

Value compile_event_call(Machine::Parts& machine, Call& call) {
  const bool external = call.function() == "send";
  if (machine.finished) fail(call.place(), "{}() cannot be used here", call.function());
  (external ? machine.sends : machine.raises) = true;
  if (call.count() > 1) return compile_delayed_send(machine, call);
  call.emit([&machine, external, event = machine.event(call.label(0).text)](State& state) {
    if (machine.plain) return machine.note(state, Happening::Kind::ignored, event);
    Interpreter interpreter(machine, state);
    external ? interpreter.send(event) : interpreter.raise(event);
  });
  return Value::none();
}

Value compile_play(Machine::Parts& machine, Call& call) {
  const std::uint32_t clip = index_of_named(machine.chart.clips, call.label(0), "clip");
  call.emit([&machine, clip](State& state) { Interpreter(machine, state).play(clip); });
  return Value::none();
}

Value compile_stop_clip(Machine::Parts& machine, Call& call) {
  if (!machine.chart.clips.empty())
    call.emit([&machine](State& state) { machine.stop_clip(state); });
  return Value::none();
}

/// Each call writes the routine out, and adds its length to the machine's `written`.
script::Binder routine_function(const Routine& routine,
                                const std::shared_ptr<std::int64_t>& written) {
  return [&routine, written, expanding = std::make_shared<bool>(false)](Call& call) {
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

struct MachineFunction {
  script::Signature signature;
  Value (*compile)(Machine::Parts&, Call&);
};

constexpr auto kMachineFunctions = std::to_array<MachineFunction>({
    {{"in_state(state: state) -> number"}, compile_in_state},
    {{"In(state: state) -> number"}, compile_in_state},  // SCXML's name for it.
    {{"state_time(state?: state) -> number", "state"}, compile_state_time},
    {{"raise(event: event)", "", "events"}, compile_event_call},
    {{"send(event: event, seconds?, id?: send_id)", "", "events"}, compile_event_call},
    {{"cancel(id: send_id)", "", "events"}, compile_cancel},
    {{"play(clip: clip)", "", "clip"}, compile_play},
    {{"stop_clip()", "", "clip"}, compile_stop_clip},
});

}  // namespace

std::span<const script::Signature> machine_signatures() {
  static constexpr auto kSignatures = [] {
    std::array<script::Signature, kMachineFunctions.size()> all;
    std::ranges::transform(kMachineFunctions, all.begin(), &MachineFunction::signature);
    return all;
  }();
  return kSignatures;
}

void for_each_reference(const Chart& chart, FunctionRef<void(const script::Reference&)> visit) {
  for (const std::vector<SourceText>* lines : chart.scripts())
    script::for_each_reference(script::parse_script(*lines), visit, machine_signatures());
  for (const ChartTransition& transition : chart.transitions) {
    for (const SourceText* text : {&transition.guard, &transition.after}) {
      if (text->text.empty()) continue;
      const script::Statement whole{.line = *text, .value = script::parse_expression(*text)};
      script::for_each_reference({&whole, 1}, visit, machine_signatures());
    }
  }
}

void Machine::Parts::define_functions(script::Scope& scope) {
  for (const MachineFunction& function : kMachineFunctions) {
    scope.define_function(function.signature,
                          [this, &function](Call& call) { return function.compile(*this, call); });
  }
  define_routines(scope);
}

void Machine::Parts::define_routines(script::Scope& scope) const {
  const auto written = std::make_shared<std::int64_t>(0);
  for (const Routine& routine : chart.routines) {
    scope.define_function(routine.name.text, {{"routine()"}, routine_function(routine, written)});
  }
}

}  // namespace feelbench
