// Queues and run to completion. transitions.cpp holds the single step, and playback.cpp the clips.
#include "feelbench/machine/interpreter.hpp"

#include <algorithm>

namespace feelbench {

void Interpreter::start() {
  work_.busy = true;
  enter(kRootState);
  complete(true);
}

void Interpreter::raise(EventId event) {
  push(work_.raised, machine_.raised, event);
  if (!work_.busy) complete(false);
}

void Interpreter::send(EventId event) {
  if (work_.busy) return push(work_.sent, machine_.sent, event);
  work_.busy = true;
  complete(handle(event));
}

void Interpreter::settle() {
  if (work_.busy) return;
  complete(true);
  if (machine_.pending.count != 0) send_due_events();
}

void Interpreter::run(Phase phase) {
  const auto list = static_cast<std::size_t>(phase);
  // States entered on the way wait for the next time, so that no frame gets two states' physics.
  StateId* due = state_.all(machine_.snapshot).data();
  const StateId* end = std::copy_if(active_, active_ + active_count_, due,
                                    [&](StateId id) { return nodes_[id].lists[list] != 0; });
  for (; due != end && !halted(); ++due) {
    if (!state_.flag(nodes_[*due].active)) continue;
    work_.busy = true;
    run_code(nodes_[*due].lists[list]);
    if (is_quiet()) {
      work_.busy = false;
    } else {
      complete(false);
    }
  }
}

void Interpreter::pass_time(Ticks ticks) {
  const std::span<Ticks> countdowns = state_.all(machine_.countdowns);
  for (const StateId id : std::span(active_, active_count_)) {
    const Parts::Node& node = nodes_[id];
    if (node.timed) state_.all(machine_.ages)[id] += ticks;
    for (std::uint32_t delay = node.first_delay; delay < node.end_delay; ++delay) {
      if (countdowns[delay] > 0) countdowns[delay] = std::max<Ticks>(countdowns[delay] - ticks, 0);
    }
  }
  if (machine_.pending.count == 0) return;
  for (Parts::Pending& entry : pending()) entry.left -= ticks;
}

/// Eventless transitions are tried only when something `moved`, so an ignored event changes
/// nothing.
[[gnu::flatten, gnu::noinline]] void Interpreter::complete(bool moved) {
  work_.busy = true;
  while (true) {
    if (moved && machine_.has_eventless) {
      if (const auto transitions = select(EventTable::kNoEvent); !transitions.empty()) {
        take(transitions);
        continue;
      }
    }
    if (work_.raised.count != 0) {
      moved = handle(pop(work_.raised, machine_.raised));
    } else if (work_.cues_due) {
      run_cues();
      moved = false;
    } else if (work_.sent.count != 0) {
      moved = handle(pop(work_.sent, machine_.sent));
    } else {
      break;
    }
  }
  if (work_.flooded || work_.steps > kMachineStepsPerFrame) fail_to_settle();
  work_.busy = false;
}

[[gnu::noinline]] bool Interpreter::handle(EventId event) {
  const auto transitions =
      machine_.table.heard(event) ? select(event) : std::span<const std::uint32_t>();
  const bool accepted = !transitions.empty();
  machine_.note(state_, accepted ? Happening::Kind::accepted : Happening::Kind::ignored, event);
  if (accepted) take(transitions);
  return accepted;
}

void Interpreter::push(Parts::Cursor& cursor, Block<EventId> queue, EventId event) {
  if (cursor.count == queue.count) {
    // The failure waits until the cycle behind the flood has been seen.
    work_.flooded = true;
    work_.steps = std::max(work_.steps, kMachineStepsPerFrame);
    return;
  }
  state_.all(queue)[(cursor.head + cursor.count++) % queue.count] = event;
}

EventId Interpreter::pop(Parts::Cursor& cursor, Block<EventId> queue) {
  const EventId event = state_.all(queue)[cursor.head];
  cursor.head = --cursor.count == 0 ? 0 : (cursor.head + 1) % queue.count;
  return event;
}

void Interpreter::count_step() {
  // Running on for a while past the limit shows the whole cycle, and not what led into it.
  ++work_.steps;
  if (work_.steps > kMachineStepsPerFrame &&
      work_.steps - kMachineStepsPerFrame > 2 * machine_.edges.size() + 16) {
    fail_to_settle();
  }
}

[[gnu::noinline]] void Interpreter::fail_to_settle() const {
  constexpr int kMostShown = 40;
  const Chart& chart = machine_.chart;
  std::vector<bool> listed(chart.transitions.size());
  std::string cycle;
  int length = 0;
  for (const std::uint32_t index : trail_) {
    if (listed[index]) continue;
    listed[index] = true;
    const ChartTransition& transition = chart.transitions[index];
    if (++length <= kMostShown) {
      cycle += fmt::format("\n  {}  ({})", chart.describe(transition), transition.place.text());
    }
  }
  if (length > kMostShown) cycle += fmt::format("\n  and {} more", length - kMostShown);
  if (work_.cues_due || (trail_.empty() && !work_.flooded)) {
    if (const std::uint32_t clip = chart.clips.empty() ? 0 : state_[machine_.playing].clip) {
      cycle += fmt::format("\n  the cues of the clip '{}'", chart.clips[clip - 1].name.text);
    }
  }
  const std::string cause = work_.flooded
                                ? fmt::format("more than {} events are waiting", kWaitingEvents)
                                : fmt::format("it took more than {} steps", kMachineStepsPerFrame);
  fail(trail_.empty() ? chart.states[kRootState].id.place : chart.transitions[trail_[0]].place,
       "the machine of '{}' never settles: {}{}{}", machine_.actor, cause,
       cycle.empty() ? "" : "\nThe cycle:", cycle);
}

}  // namespace feelbench
