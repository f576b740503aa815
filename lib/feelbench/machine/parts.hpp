#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "feelbench/machine/event_table.hpp"
#include "feelbench/machine/machine.hpp"

namespace feelbench {

/// Sets of transitions that a machine may take in one frame before it counts as never settling.
inline constexpr std::uint32_t kMachineStepsPerFrame = 100'000;
/// Raised events that may wait at once.
inline constexpr std::uint32_t kWaitingEvents = 1024;
/// Delayed events that may be pending at once.
inline constexpr std::uint32_t kPendingEvents = 256;
/// Entries in a frame's record.
inline constexpr std::uint32_t kRecordedHappenings = 62;

/// A compiled machine: compact tables for the interpreter, and its places in the state.
struct Machine::Parts {
  /// An index into `programs` or `expressions`, whose first entries stand for none.
  using Code = std::uint32_t;

  struct Node {
    StateId parent = kRootState;
    StateId end = 0;
    StateType type = StateType::state;
    bool leaf = false;
    bool has_history = false;
    bool timed = false;  ///< Whether a script reads its `state_time`.
    Slot active = 0;
    std::uint32_t first_delay = 0;
    std::uint32_t end_delay = 0;
    std::array<Code, kActionLists.size()> lists{};
    Code initial_actions = 0;
  };

  static constexpr std::uint32_t kNoDelay = 0xFFFFFFFF;
  struct Edge {
    StateId source = kRootState;
    StateId domain = kRootState;
    std::uint32_t first_target = 0;
    std::uint32_t target_count = 0;
    Code guard = 0;
    Code actions = 0;
    std::uint32_t delay = kNoDelay;
  };

  struct CompiledCue {
    int frame = 1;
    Code lines = 0;
    std::vector<EventId> raised;
  };
  struct CompiledClip {
    int resting_frame = 1;
    std::vector<CompiledCue> cues;  ///< In frame order.
  };

  // No struct in the state has padding, and unused entries are zero, so states compare as bytes.
  struct Record {
    std::uint32_t count = 0;
    std::uint32_t overflowed = 0;
    std::array<Happening, kRecordedHappenings> entries{};
  };
  struct Playing {
    Ticks elapsed = 0;       ///< Only for a clip with a rate of its own.
    std::uint32_t clip = 0;  ///< Its index plus 1; 0 for none.
    std::uint16_t started_this_frame = 0;
    std::uint16_t changed = 0;
  };
  struct Pending {
    Ticks left = 0;  ///< Negative if it fell due between two frames.
    EventId event = 0;
    std::uint32_t send_id = 0;  ///< An index into `send_ids`.
  };
  struct Cursor {
    std::uint32_t head = 0;
    std::uint32_t count = 0;
  };
  /// Working values, which carry nothing from one frame to the next.
  struct Work {
    Cursor raised;
    Cursor sent;
    Ticks lateness = 0;  ///< Of the delayed event that is being handled.
    std::uint32_t steps = 0;
    bool busy = false;
    bool flooded = false;
    bool cues_due = false;
  };
  /// The way down through a state, marked before it is entered.
  struct Aim {
    StateId child = kRootState;
    Code history_actions = 0;
  };

  EventId event(std::string_view name);
  /// A delayed send with no id goes by its event's name, which is kept apart from ids as
  /// `implicit`.
  std::uint32_t send_id(const std::string& name, bool implicit);
  void define_functions(script::Scope& scope);
  void define_routines(script::Scope& scope) const;
  void note(State& state, Happening::Kind kind, std::uint32_t id) const;
  void stop_clip(State& state) const;
  /// Seconds until the first delayed `event` is due; 0 if none is pending.
  [[nodiscard]] double time_until(const State& state, EventId delayed) const;

  Chart chart;
  std::string actor;
  Layout* layout = nullptr;
  script::Scope* actor_scope = nullptr;  ///< Valid while the model is built.
  /// With no states, transitions or clips, events are only recorded.
  bool plain = true;
  bool has_eventless = false;
  bool settles = false;  ///< Whether it has eventless transitions or delayed events.
  bool has_timers = false;
  bool raises = false;
  bool sends = false;
  bool finished = false;
  std::array<bool, 4> has_phase{};
  StateId compiling = kRootState;  ///< The state whose script is being compiled.

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<StateId> targets;
  std::vector<script::Program> programs{1};
  std::vector<script::Expression> expressions{1};
  std::vector<Code> delays;
  std::vector<CompiledClip> clips;
  std::vector<std::string> event_names;
  std::map<std::string, EventId, std::less<>> event_ids;
  std::vector<EventId> done_events;  ///< By state, for those that can be done.
  std::set<EventId> delayed_events;
  std::map<std::pair<std::string, bool>, std::uint32_t> send_ids;
  /// For each `cancel`: the name that it gives and, once all sends are known, the id that this
  /// means.
  std::vector<std::pair<std::string, std::uint32_t>> cancellations;
  EventId clip_end = 0;
  EventTable table;

  Block<Record> record;
  Block<std::uint32_t> active_count;
  Block<StateId> active;
  std::vector<Block<StateId>> memories;  ///< By state, for history states. Ended by a 0.
  Block<Ticks> ages;
  Block<Ticks> countdowns;
  Block<std::uint32_t> pending_count;
  Block<Pending>
      pending;  ///< In the order in which they fall due. Empty if nothing is ever delayed.
  Block<Playing> playing;
  Slot clip_frame = 0;

  Block<Work> work;
  Block<EventId> raised;
  Block<EventId> sent;
  Block<Aim> aims;
  Block<std::uint32_t> selected;
  Block<StateId> snapshot;
  Block<bool> entered;
  Block<bool> taken;
};

}  // namespace feelbench
