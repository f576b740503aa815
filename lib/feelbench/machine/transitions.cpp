// One step of a machine: choosing transitions, leaving states and entering others.
#include <algorithm>
#include <utility>

#include "feelbench/machine/interpreter.hpp"

namespace feelbench {
namespace {

/// The countdown of an eventless transition that has been taken without leaving its state.
constexpr Ticks kSpentDelay = -1;

}  // namespace

std::span<const std::uint32_t> Interpreter::select(EventId event) {
  if (halted()) return {};
  std::uint32_t count = 0;
  const auto offer = [&](StateId id) {
    for (const std::uint32_t index : machine_.table.find(id, event)) {
      if (!enabled(machine_.edges[index])) continue;
      count = admit(index, count);
      return true;
    }
    return false;
  };
  for (StateId id : std::span(active_, active_count_)) {
    if (!nodes_[id].leaf) continue;
    while (!offer(id) && id != kRootState) id = nodes_[id].parent;
  }
  return state_.all(machine_.selected).first(count);
}

bool Interpreter::enabled(const Parts::Edge& edge) {
  if (edge.delay != Parts::kNoDelay && state_.all(machine_.countdowns)[edge.delay] != 0) {
    return false;
  }
  return edge.guard == 0 || machine_.expressions[edge.guard].holds(state_);
}

/// Adds a transition to the `count` selected so far, and returns how many there then are. Of two
/// that would leave the same state the earlier wins, unless the later starts from inside it.
[[gnu::noinline]] std::uint32_t Interpreter::admit(std::uint32_t index, std::uint32_t count) {
  std::uint32_t* first = state_.all(machine_.selected).data();
  std::uint32_t* end = first + count;
  const Parts::Edge& edge = machine_.edges[index];
  const auto conflicts = [&](std::uint32_t earlier) {
    const Parts::Edge& other = machine_.edges[earlier];
    return edge.target_count != 0 && other.target_count != 0 &&
           edge.domain < nodes_[other.domain].end && other.domain < nodes_[edge.domain].end;
  };
  for (const std::uint32_t earlier : std::span(first, count)) {
    if (earlier == index) return count;
    if (conflicts(earlier) &&
        !machine_.chart.contains(machine_.edges[earlier].source, edge.source)) {
      return count;
    }
  }
  if (count != 0) end = std::remove_if(first, end, conflicts);
  *end = index;
  return static_cast<std::uint32_t>(end - first) + 1;
}

/// The transitions' domains do not overlap, and come in document order.
[[gnu::noinline]] void Interpreter::take(std::span<const std::uint32_t> transitions) {
  count_step();
  for (const std::uint32_t index : transitions) {
    if (work_.steps > kMachineStepsPerFrame) trail_.push_back(index);
    state_.all(machine_.taken)[index] = true;
    const std::uint32_t delay = machine_.edges[index].delay;
    if (delay != Parts::kNoDelay && machine_.chart.transitions[index].on.empty()) {
      state_.all(machine_.countdowns)[delay] = kSpentDelay;
    }
  }
  for (std::size_t i = transitions.size(); i-- > 0;) {
    const Parts::Edge& edge = machine_.edges[transitions[i]];
    if (edge.target_count != 0) leave_inside(edge.domain);
  }
  for (const std::uint32_t index : transitions) run_code(machine_.edges[index].actions);
  for (const std::uint32_t index : transitions) {
    const Parts::Edge& edge = machine_.edges[index];
    for (std::uint32_t i = 0; i < edge.target_count; ++i) {
      aim(machine_.targets[edge.first_target + i], edge.domain);
    }
    if (edge.target_count != 0) enter_inside(edge.domain);
  }
}

/// Where `id` stands, or would stand, among the active states.
std::uint32_t Interpreter::position_of(StateId id) const {
  return static_cast<std::uint32_t>(std::lower_bound(active_, active_ + active_count_, id) -
                                    active_);
}

void Interpreter::remember(StateId id) {
  const StateId* first = active_ + position_of(id + 1);
  const StateId* end = active_ + position_of(nodes_[id].end);
  for (const StateId history : machine_.chart.states[id].histories) {
    const bool deep = nodes_[history].type == StateType::deep_history;
    const std::span<StateId> memory = state_.all(machine_.memories[history]);
    const auto rest = std::copy_if(first, end, memory.begin(), [&](StateId inner) {
      return deep ? nodes_[inner].leaf : nodes_[inner].parent == id;
    });
    std::fill(rest, memory.end(), kRootState);
  }
}

void Interpreter::leave_inside(StateId domain) {
  const std::uint32_t first = position_of(domain + 1);
  std::uint32_t end = first;
  for (; end < active_count_ && active_[end] < nodes_[domain].end; ++end) {
    if (nodes_[active_[end]].has_history) remember(active_[end]);
  }
  while (end-- > first) {
    const StateId id = active_[end];
    const Parts::Node& node = nodes_[id];
    run_code(node.lists[kExitList]);
    state_[node.active] = 0;
    if (node.timed) state_.all(machine_.ages)[id] = 0;
    for (std::uint32_t delay = node.first_delay; delay < node.end_delay; ++delay) {
      state_.all(machine_.countdowns)[delay] = 0;
    }
    for (std::uint32_t i = end + 1; i < active_count_; ++i) active_[i - 1] = active_[i];
    active_[--active_count_] = kRootState;
  }
}

/// Marks the way from `within` down to `target`, or to the states that a history state stands for.
void Interpreter::aim(StateId target, StateId within) {
  const std::span<Parts::Aim> aims = state_.all(machine_.aims);
  if (!is_history(nodes_[target].type)) {
    for (; target != within; target = nodes_[target].parent) {
      aims[nodes_[target].parent].child = target;
    }
    return;
  }
  const std::span<const StateId> memory = state_.all(machine_.memories[target]);
  if (memory.front() == kRootState) {
    aims[nodes_[target].parent].history_actions = nodes_[target].initial_actions;
    for (const StateId id : machine_.chart.states[target].initial.targets) aim(id, within);
  }
  for (const StateId id : memory) {
    if (id != kRootState) aim(id, within);
  }
}

void Interpreter::enter(StateId id) {
  const Parts::Node& node = nodes_[id];
  std::uint32_t at = active_count_++;
  for (; at > 0 && active_[at - 1] > id; --at) active_[at] = active_[at - 1];
  active_[at] = id;
  state_[node.active] = 1;
  state_.all(machine_.entered)[id] = true;
  run_code(node.lists[kEnterList]);
  for (std::uint32_t delay = node.first_delay; delay < node.end_delay; ++delay) {
    const double seconds = machine_.expressions[machine_.delays[delay]].evaluate(state_);
    state_.all(machine_.countdowns)[delay] = std::max<Ticks>(to_ticks(seconds), 0);
  }
  if (node.type == StateType::final) finish_parent(id);
  if (!node.leaf) enter_inside(id);
}

void Interpreter::enter_inside(StateId id) {
  Parts::Aim& marked = state_.all(machine_.aims)[id];
  if (marked.child == kRootState) {
    for (const StateId target : machine_.chart.states[id].initial.targets) aim(target, id);
    run_code(nodes_[id].initial_actions);
  }
  const Parts::Aim way = std::exchange(marked, {});
  run_code(way.history_actions);
  if (nodes_[id].type != StateType::parallel) return enter(way.child);
  for (const StateId region : machine_.chart.states[id].children) enter(region);
}

/// What follows from entering the final state `id`.
void Interpreter::finish_parent(StateId id) {
  StateId parent = nodes_[id].parent;
  if (parent == kRootState) {
    run_code(nodes_[id].lists[kExitList]);
    run_code(nodes_[kRootState].lists[kExitList]);
    return;
  }
  for (; parent != kRootState && is_done(parent); parent = nodes_[parent].parent) {
    push(work_.raised, machine_.raised, machine_.done_events[parent]);
    if (nodes_[nodes_[parent].parent].type != StateType::parallel) break;
  }
}

bool Interpreter::is_done(StateId id) const {
  const Parts::Node& node = nodes_[id];
  if (!state_.flag(node.active)) return false;
  if (node.leaf) return node.type == StateType::final;
  if (node.type == StateType::parallel) {
    const std::vector<StateId>& regions = machine_.chart.states[id].children;
    return std::all_of(regions.begin(), regions.end(), [&](StateId r) { return is_done(r); });
  }
  return nodes_[active_[position_of(id + 1)]].type == StateType::final;
}

}  // namespace feelbench
