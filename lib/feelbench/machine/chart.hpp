#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/machine/clip.hpp"

namespace feelbench {

/// A state's place in document order. A state's descendants follow it without a gap.
using StateId = std::uint32_t;
/// The machine itself, which holds the top-level states and is always active.
inline constexpr StateId kRootState = 0;

enum class StateType : std::uint8_t { state, parallel, final, history, deep_history };

constexpr bool is_history(StateType type) {
  return type == StateType::history || type == StateType::deep_history;
}

/// The keys of a state's action lists. The first four are in the order of `Phase`.
inline constexpr std::array<std::string_view, 6> kActionLists = {
    "fixed_update", "update", "after_move", "late_update", "enter", "exit"};
inline constexpr std::size_t kEnterList = 4;
inline constexpr std::size_t kExitList = 5;

struct ChartTransition {
  Place place;
  StateId source = kRootState;
  std::vector<SourceText> on;  ///< One event name, or prefix of names, in each.
  SourceText guard;
  SourceText after;
  std::vector<SourceText> to;
  bool internal = false;
  std::vector<SourceText> actions;
  std::vector<StateId> targets;  ///< Those of `to` that exist.
};

struct ChartState {
  SourceText id;
  StateType type = StateType::state;
  StateId parent = kRootState;
  StateId end = 0;                ///< One past its last descendant.
  std::vector<StateId> children;  ///< History states are not among them.
  std::vector<StateId> histories;
  /// The way in when no descendant is named; for a history state, when nothing is remembered.
  ChartTransition initial;
  std::array<std::vector<SourceText>, kActionLists.size()> lists;
  std::vector<std::uint32_t> transitions;
};

struct Routine {
  SourceText name;
  std::vector<SourceText> lines;
};

/// Something wrong with a machine, or suspect.
struct MachineFinding {
  std::string kind;
  Place place;
  std::string message;
};

/// A machine as written: its structure, with scripts still as text.
struct Chart {
  Chart();

  void declare(Fields& machine);
  /// Looks up every target. Unknown ones are returned; any other fault fails.
  [[nodiscard]] std::vector<MachineFinding> link();
  void link_or_fail();

  [[nodiscard]] std::optional<StateId> find(std::string_view id) const;
  [[nodiscard]] std::vector<std::string> state_names() const;
  /// Whether `inner` is a descendant of `outer`, and not `outer` itself.
  [[nodiscard]] bool contains(StateId outer, StateId inner) const {
    return inner > outer && inner < states[outer].end;
  }
  /// The state within which a transition with targets leaves and enters states.
  [[nodiscard]] StateId domain(const ChartTransition& transition) const;
  /// The states that a final state can complete, each of which then raises its `done_event`.
  [[nodiscard]] std::vector<StateId> finishing_states() const;
  [[nodiscard]] std::string done_event(StateId id) const {
    return "done.state." + states[id].id.text;
  }
  /// Every list of script lines, wherever it stands.
  [[nodiscard]] std::vector<const std::vector<SourceText>*> scripts() const;
  /// "jump.pressed [grounded]": when a transition applies.
  [[nodiscard]] static std::string trigger(const ChartTransition& transition);
  /// "idle -> jump on jump.pressed [grounded]".
  [[nodiscard]] std::string describe(const ChartTransition& transition) const;

  std::vector<ChartState> states;
  std::vector<ChartTransition> transitions;
  std::vector<Routine> routines;
  std::vector<Clip> clips;
  std::vector<Shot> shots;
  std::map<std::string, StateId, std::less<>> ids;
};

/// An entry of `on` without a closing "." or ".*"; empty for "*", which matches every event.
std::string_view event_prefix(std::string_view descriptor);
/// Whether the event's name is `prefix`, or continues it after a dot.
bool event_matches(std::string_view event, std::string_view prefix);

}  // namespace feelbench
