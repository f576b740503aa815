// Events that were sent with a delay, and wait in the state.
#include <algorithm>

#include "feelbench/machine/interpreter.hpp"

namespace feelbench {

double Machine::Parts::time_until(const State& state, EventId delayed) const {
  for (const Pending& entry : state.all(pending).first(state[pending_count])) {
    if (entry.event == delayed) return to_seconds(entry.left);
  }
  return 0;
}

std::span<Machine::Parts::Pending> Interpreter::pending() const {
  return state_.all(machine_.pending).first(state_[machine_.pending_count]);
}

/// The rest are zeroed, so that equal states have equal bytes.
void Interpreter::keep_pending(std::size_t count) {
  const std::span<Parts::Pending> rest = pending().subspan(count);
  std::fill(rest.begin(), rest.end(), Parts::Pending{});
  state_[machine_.pending_count] = static_cast<std::uint32_t>(count);
}

void Interpreter::send_after(double seconds, EventId event, std::uint32_t send_id,
                             const Place& place) {
  const Ticks delay = to_ticks(seconds);
  if (delay <= 0) return send(event);
  if (pending().size() == kPendingEvents) {
    fail(place,
         "the machine of '{}' has more than the limit of {} delayed events pending; cancel "
         "the earlier '{}' before sending another",
         machine_.actor, kPendingEvents, machine_.event_names[event]);
  }
  // Counting from when the event in hand fell due keeps a repeating timer's rate at any frame rate.
  const Parts::Pending added{delay - work_.lateness, event, send_id};
  std::uint32_t at = state_[machine_.pending_count]++;
  const std::span<Parts::Pending> entries = pending();
  for (; at > 0 && entries[at - 1].left > added.left; --at) entries[at] = entries[at - 1];
  entries[at] = added;
}

void Interpreter::cancel(std::uint32_t send_id) {
  const std::span<Parts::Pending> entries = pending();
  const auto end = std::remove_if(entries.begin(), entries.end(), [&](const Parts::Pending& entry) {
    return entry.send_id == send_id;
  });
  keep_pending(static_cast<std::size_t>(end - entries.begin()));
}

void Interpreter::send_due_events() {
  while (!halted() && !pending().empty() && pending().front().left <= 0) {
    const std::span<Parts::Pending> entries = pending();
    const Parts::Pending due = entries.front();
    std::copy(entries.begin() + 1, entries.end(), entries.begin());
    keep_pending(entries.size() - 1);
    work_.lateness = -due.left;
    send(due.event);
  }
  work_.lateness = 0;
  if (halted()) keep_pending(0);
}

}  // namespace feelbench
