#include "feelbench/machine/chart.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

std::string spaced(const std::vector<SourceText>& names) {
  std::string text;
  for (const SourceText& name : names) text += (text.empty() ? "" : " ") + name.text;
  return text;
}

void check_shape(const Chart& chart, StateId id) {
  const ChartState& state = chart.states[id];
  const auto refuse = [&](bool wrong, std::string_view cause) {
    if (wrong) fail(state.id.place, "the state '{}' {}", state.id.text, cause);
  };
  const bool inert = state.end == id + 1 && state.transitions.empty();
  if (is_history(state.type)) {
    const bool acts = std::any_of(state.lists.begin(), state.lists.end(),
                                  [](const auto& lines) { return !lines.empty(); });
    refuse(!inert || acts, "is a history state, which can only have an 'initial'");
    refuse(chart.states[state.parent].children.empty(), "has no states beside it to remember");
  } else if (state.type == StateType::final) {
    refuse(!inert, "is final, so it can have neither states nor transitions");
  }
}

void find_targets(const Chart& chart, ChartTransition& transition,
                  std::vector<MachineFinding>& unknown) {
  // A suggestion compares with every state, which a file full of mistakes would make slow.
  constexpr std::size_t kSuggestions = 20;
  for (const SourceText& name : transition.to) {
    if (const std::optional<StateId> target = chart.find(name.text)) {
      transition.targets.push_back(*target);
      continue;
    }
    const std::string hint =
        unknown.size() < kSuggestions ? suggest(name.text, chart.state_names()) : "";
    unknown.push_back({"unknown_target", name.place,
                       fmt::format("unknown target state '{}'{}", name.text, hint)});
  }
}

/// Several targets must be able to be active together.
void check_together(const Chart& chart, const ChartTransition& transition) {
  // A history state stands for the whole inside of its parent.
  std::vector<std::pair<StateId, StateId>> sorted;
  for (const StateId target : transition.targets) {
    const ChartState& state = chart.states[target];
    sorted.emplace_back(is_history(state.type) ? state.parent : target, target);
  }
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    const auto [first, first_named] = sorted[i - 1];
    const auto [second, second_named] = sorted[i];
    StateId common = first;
    while (common != second && !chart.contains(common, second))
      common = chart.states[common].parent;
    if (common == first ? first == first_named : chart.states[common].type == StateType::parallel) {
      continue;
    }
    fail(transition.place, "'{}' and '{}' cannot both be targets, as they are not in parallel",
         chart.states[first_named].id.text, chart.states[second_named].id.text);
  }
}

void complete_initial(Chart& chart, StateId id) {
  ChartState& state = chart.states[id];
  const StateId owner_id = is_history(state.type) ? state.parent : id;
  const ChartState& owner = chart.states[owner_id];
  for (const StateId target : state.initial.targets) {
    const ChartState& named = chart.states[target];
    const bool circular = id != owner_id && is_history(named.type) && named.parent == owner_id;
    if (circular || !chart.contains(owner_id, target)) {
      fail(state.initial.place, "the initial state '{}' is not one of the states inside '{}'",
           named.id.text, owner.id.text);
    }
  }
  if (state.initial.targets.empty() && !owner.children.empty()) {
    state.initial.targets = {owner.children.front()};
  }
}

}  // namespace

Chart::Chart() : states(1) { states[kRootState].end = 1; }

std::vector<MachineFinding> Chart::link() {
  for (StateId id = 1; id < states.size(); ++id) {
    const SourceText& name = states[id].id;
    if (!ids.emplace(name.text, id).second) {
      fail(name.place, "two states are named '{}'; ids are unique in the whole machine", name.text);
    }
    check_shape(*this, id);
  }
  std::vector<MachineFinding> unknown;
  for (StateId id = 0; id < states.size(); ++id) {
    find_targets(*this, states[id].initial, unknown);
    complete_initial(*this, id);
    check_together(*this, states[id].initial);
  }
  for (ChartTransition& transition : transitions) {
    find_targets(*this, transition, unknown);
    check_together(*this, transition);
  }
  return unknown;
}

void Chart::link_or_fail() {
  const std::vector<MachineFinding> unknown = link();
  if (!unknown.empty()) fail(unknown.front().place, "{}", unknown.front().message);
}

std::optional<StateId> Chart::find(std::string_view id) const {
  const auto found = ids.find(id);
  return found == ids.end() ? std::nullopt : std::optional(found->second);
}

std::vector<std::string> Chart::state_names() const {
  std::vector<std::string> names;
  for (StateId id = 1; id < states.size(); ++id) names.push_back(states[id].id.text);
  return names;
}

StateId Chart::domain(const ChartTransition& transition) const {
  const auto holds_targets = [&](StateId outer) {
    return states[outer].type == StateType::state &&
           std::all_of(transition.targets.begin(), transition.targets.end(),
                       [&](StateId target) { return contains(outer, target); });
  };
  StateId outer = transition.internal ? transition.source : states[transition.source].parent;
  while (!holds_targets(outer)) outer = states[outer].parent;
  return outer;
}

std::vector<StateId> Chart::finishing_states() const {
  std::vector<StateId> finishing;
  for (const ChartState& state : states) {
    if (state.type != StateType::final) continue;
    for (StateId id = state.parent; id != kRootState; id = states[id].parent) {
      finishing.push_back(id);
      if (states[states[id].parent].type != StateType::parallel) break;
    }
  }
  return finishing;
}

std::vector<const std::vector<SourceText>*> Chart::scripts() const {
  std::vector<const std::vector<SourceText>*> all;
  for (const ChartState& state : states) {
    for (const std::vector<SourceText>& lines : state.lists) all.push_back(&lines);
    all.push_back(&state.initial.actions);
  }
  for (const ChartTransition& transition : transitions) all.push_back(&transition.actions);
  for (const Routine& routine : routines) all.push_back(&routine.lines);
  for (const Clip& clip : clips) {
    for (const Cue& cue : clip.cues) all.push_back(&cue.lines);
  }
  return all;
}

std::string Chart::trigger(const ChartTransition& transition) {
  std::vector<std::string> parts;
  if (!transition.on.empty()) parts.push_back(spaced(transition.on));
  if (!transition.after.text.empty()) parts.push_back("after " + transition.after.text);
  if (!transition.guard.text.empty()) parts.push_back("[" + transition.guard.text + "]");
  return join(parts, " ");
}

std::string Chart::describe(const ChartTransition& transition) const {
  std::string text = transition.source == kRootState ? "(any)" : states[transition.source].id.text;
  text += " -> " + (transition.to.empty() ? "(stays)" : spaced(transition.to));
  const std::string when = trigger(transition);
  return when.empty() ? text : text + (transition.on.empty() ? " " : " on ") + when;
}

std::string_view event_prefix(std::string_view descriptor) {
  if (descriptor == "*" || descriptor.ends_with(".*")) descriptor.remove_suffix(1);
  if (descriptor.ends_with('.')) descriptor.remove_suffix(1);
  return descriptor;
}

bool event_matches(std::string_view event, std::string_view prefix) {
  return prefix.empty() || (event.starts_with(prefix) &&
                            (event.size() == prefix.size() || event[prefix.size()] == '.'));
}

}  // namespace feelbench
