#include "feelbench/machine/lint.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/functions.hpp"

namespace feelbench {
namespace {

/// Whether `earlier` has always waited long enough when `later` has.
bool due_no_later(const ChartTransition& earlier, const ChartTransition& later) {
  if (earlier.after.text.empty()) return true;
  // With no event and no target it is taken once, and then makes way.
  if (earlier.on.empty() && earlier.to.empty()) return false;
  const std::optional<double> first = parse_number(earlier.after.text);
  const std::optional<double> second = parse_number(later.after.text);
  return first && second ? *first <= *second : earlier.after.text == later.after.text;
}

/// The transition before `later` in its state that is taken whenever `later` would be for the entry
/// `event` of its `on`, or for no event if that is null.
const ChartTransition* find_shadow(const Chart& chart, const ChartTransition& later,
                                   const SourceText* event) {
  for (const std::uint32_t index : chart.states[later.source].transitions) {
    const ChartTransition& earlier = chart.transitions[index];
    if (&earlier == &later) break;
    const std::string_view guard = trim(earlier.guard.text);
    const bool always = guard.empty() || guard == "true";
    const bool same_guard = guard == trim(later.guard.text) && guard.find("random") == guard.npos;
    if (!(always || same_guard) || !due_no_later(earlier, later)) continue;
    const auto covers = [&](const SourceText& name) {
      return event != nullptr && event_matches(event_prefix(event->text), event_prefix(name.text));
    };
    const bool leaves_at_once = always && earlier.after.text.empty() && !earlier.to.empty();
    if (earlier.on.empty() ? event == nullptr || leaves_at_once
                           : std::any_of(earlier.on.begin(), earlier.on.end(), covers)) {
      return &earlier;
    }
  }
  return nullptr;
}

const ChartTransition* find_shadow(const Chart& chart, const ChartTransition& later) {
  if (later.on.empty()) return find_shadow(chart, later, nullptr);
  const ChartTransition* shadow = nullptr;
  for (const SourceText& event : later.on) {
    shadow = find_shadow(chart, later, &event);
    if (shadow == nullptr) break;
  }
  return shadow;
}

/// The states that some sequence of events could make active.
class Reachability {
 public:
  Reachability(const Chart& chart, const std::vector<bool>& shadowed)
      : chart_(chart), reached_(chart.states.size()), entered_by_default_(chart.states.size()) {
    enter_by_default(kRootState);
    while (!waiting_.empty()) {
      const StateId id = waiting_.back();
      waiting_.pop_back();
      for (const std::uint32_t index : chart.states[id].transitions) {
        const ChartTransition& transition = chart.transitions[index];
        if (!shadowed[index]) follow(transition.targets, chart.domain(transition));
      }
      recall(id);
    }
  }

  [[nodiscard]] bool reached(StateId id) const { return reached_[id]; }

 private:
  void reach(StateId id) {
    if (!reached_[id]) waiting_.push_back(id);
    reached_[id] = true;
  }

  void enter_by_default(StateId id) {
    if (entered_by_default_[id]) return;
    entered_by_default_[id] = true;
    reach(id);
    const ChartState& state = chart_.states[id];
    follow(state.initial.targets, is_history(state.type) ? state.parent : id);
  }

  void follow(const std::vector<StateId>& targets, StateId within) {
    for (const StateId target : targets) {
      enter_by_default(target);
      for (StateId id = target; id != within;) {
        id = chart_.states[id].parent;
        reach(id);
        if (chart_.states[id].type == StateType::parallel) enter_other_regions(id, targets);
      }
    }
  }

  void enter_other_regions(StateId parallel, const std::vector<StateId>& targets) {
    for (const StateId region : chart_.states[parallel].children) {
      const auto inside = [&](StateId target) { return chart_.contains(region, target); };
      if (std::none_of(targets.begin(), targets.end(), inside)) enter_by_default(region);
    }
  }

  /// Shallow history enters a remembered state by its default way, however it was first reached.
  void recall(StateId id) {
    const ChartState& parent = chart_.states[chart_.states[id].parent];
    const auto recalls = [&](StateId history) {
      return reached_[history] && chart_.states[history].type == StateType::history;
    };
    if (std::none_of(parent.histories.begin(), parent.histories.end(), recalls)) return;
    if (!is_history(chart_.states[id].type)) return enter_by_default(id);
    for (const StateId child : parent.children) {
      if (reached_[child]) enter_by_default(child);
    }
  }

  const Chart& chart_;
  std::vector<bool> reached_;
  std::vector<bool> entered_by_default_;
  std::vector<StateId> waiting_;
};

/// For each state, whether some transition leads out of it or out of all that it holds.
std::vector<bool> find_ways_out(const Chart& chart, const std::vector<bool>& shadowed) {
  std::vector<bool> left(chart.states.size());
  for (std::size_t index = 0; index < chart.transitions.size(); ++index) {
    const ChartTransition& transition = chart.transitions[index];
    const bool stays =
        transition.to.empty() || (transition.targets == std::vector{transition.source} &&
                                  chart.states[transition.source].children.empty());
    if (shadowed[index] || stays) continue;
    left[transition.source] = true;
    // Leaving one region leaves those beside it too.
    const StateId domain = chart.domain(transition);
    for (StateId id = transition.source; id != domain; id = chart.states[id].parent) {
      if (chart.states[id].type == StateType::parallel) left[id] = true;
    }
  }
  return left;
}

bool is_dead_end(const Chart& chart, StateId id, const std::vector<bool>& left) {
  if (chart.states[id].type != StateType::state || !chart.states[id].children.empty()) return false;
  // A state that is active from start to end is meant to be.
  bool has_alternative = false;
  for (; id != kRootState && !left[id]; id = chart.states[id].parent) {
    const ChartState& parent = chart.states[chart.states[id].parent];
    has_alternative |= parent.type == StateType::state && parent.children.size() > 1;
  }
  return has_alternative && !left[id];
}

bool is_built_in_event(std::string_view prefix) {
  // What follows these is named by a scenario.
  constexpr std::array kFamilies{"trigger_enter", "trigger_stay", "trigger_exit", "used",
                                 "refused",       "noise",        "crafted"};
  const std::string_view head = prefix.substr(0, prefix.find('.'));
  return prefix.empty() || prefix.ends_with(".pressed") || prefix.ends_with(".released") ||
         std::find(kFamilies.begin(), kFamilies.end(), head) != kFamilies.end();
}

std::set<std::string> raised_events(const Chart& chart, const std::vector<std::string>& sent) {
  std::set<std::string> events(sent.begin(), sent.end());
  for_each_reference(chart, [&](const script::Reference& reference) {
    if (reference.kind == "event") events.insert(reference.node.text);
  });
  events.insert({"landed", "left_ground", "hit_wall", "hit_ceiling", "collision_enter", "damaged",
                 "arrived", "no_route", "path_blocked", "died", "respawned"});
  if (!chart.shots.empty()) events.insert("hit_dealt");
  for (const Clip& clip : chart.clips) {
    for (const Cue& cue : clip.cues) {
      for (const SourceText& event : cue.raised) events.insert(event.text);
    }
    if (clip.frames != 0 && !clip.loop) events.insert("clip_end");
    if (!clip.hitboxes.empty()) events.insert("hit_dealt");
  }
  for (const StateId id : chart.finishing_states()) events.insert(chart.done_event(id));
  return events;
}

void find_unraised(const Chart& chart, const std::vector<std::string>& sent,
                   std::vector<MachineFinding>& findings) {
  const std::set<std::string> events = raised_events(chart, sent);
  std::set<std::string> reported;
  for (const ChartTransition& transition : chart.transitions) {
    for (const SourceText& name : transition.on) {
      const std::string prefix(event_prefix(name.text));
      const auto longer = events.lower_bound(prefix + ".");
      if (is_built_in_event(prefix) || events.contains(prefix) ||
          (longer != events.end() && event_matches(*longer, prefix)) ||
          !reported.insert(prefix).second) {
        continue;
      }
      findings.push_back(
          {"unraised_event", name.place, fmt::format("nothing raises the event '{}'", name.text)});
    }
  }
}

}  // namespace

std::vector<MachineFinding> lint(const Chart& chart, const std::vector<std::string>& sent) {
  std::vector<MachineFinding> findings;
  std::vector<bool> shadowed;
  for (const ChartTransition& transition : chart.transitions) {
    const ChartTransition* shadow = find_shadow(chart, transition);
    shadowed.push_back(shadow != nullptr);
    if (shadow == nullptr) continue;
    findings.push_back({"shadowed_transition", transition.place,
                        fmt::format("'{}' is shadowed by '{}', and so is never taken",
                                    chart.describe(transition), chart.describe(*shadow))});
  }
  const Reachability reachability(chart, shadowed);
  const std::vector<bool> left = find_ways_out(chart, shadowed);
  for (StateId id = 1; id < chart.states.size(); ++id) {
    const SourceText& name = chart.states[id].id;
    if (!reachability.reached(id)) {
      findings.push_back({"unreachable_state", name.place,
                          fmt::format("the state '{}' is unreachable", name.text)});
    } else if (is_dead_end(chart, id, left)) {
      findings.push_back(
          {"dead_end", name.place,
           fmt::format("the state '{}' is a dead end: it is not final, and nothing leads out of it",
                       name.text)});
    }
  }
  find_unraised(chart, sent, findings);
  return findings;
}

}  // namespace feelbench
