#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/machine/chart.hpp"
#include "feelbench/script/scope.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// An event's name, resolved at load for one machine.
using EventId = std::uint32_t;

/// The action lists that run every frame while their state is active.
enum class Phase : std::uint8_t { fixed_update, update, after_move, late_update };

/// One entry of a frame's record, which the `events` channel prints.
struct Happening {
  enum class Kind : std::uint32_t {
    accepted,     ///< An event that took a transition.
    ignored,      ///< An event that took none.
    hidden_clip,  ///< A clip that another replaced in the frame in which it started.
  };
  Kind kind : 2 = Kind::accepted;
  std::uint32_t id : 30 = 0;  ///< An `EventId`, or an index into the chart's clips.
};

/// Where the playing clip stands.
struct ClipPosition {
  const Clip* clip = nullptr;  ///< Null if none is playing.
  int frame = 0;
};

/// One actor's statechart. The methods are listed in the order in which they are called.
class Machine {
 public:
  Machine();
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  /// The keys of a machine object, bar the defaults that it gives its actor (`params`, `vars`,
  /// `mover`, `body`, `events`). If never called, the machine is empty.
  void declare(Fields& machine);
  /// Makes its state and the channels `state`, `events` and `clip`, and defines `raise`,
  /// `send`, `in_state`, `state_time`, `play`, `stop_clip` and the routines in `scope`. They stay
  /// bound to this machine if they are copied to another scope.
  void allocate(const std::string& actor, script::Scope& scope);
  /// The id of an event that something will send. Valid until `finish`.
  EventId event(std::string_view name);
  /// The event names that transitions listen for, as written.
  [[nodiscard]] std::vector<SourceText> listened_events() const;
  /// Compiles the scripts, once every channel exists.
  void compile(const script::Scope& scope);
  /// Builds the dispatch tables, once every event is known.
  void finish();

  /// Enters the initial states.
  void start(State& state) const;
  /// Clears the frame's record of events. Unless the actor is `frozen`, time passes for delays.
  void begin_frame(State& state, bool frozen = false) const;
  /// Handles one event, and all that follows from it.
  void dispatch(State& state, EventId event) const;
  /// Takes raised events, delayed transitions that are due and eventless ones, to completion.
  void settle(State& state) const;
  /// Whether `settle` or `advance_clip` can ever do anything.
  [[nodiscard]] bool acts_unprompted() const;
  /// Moves the playing clip on by a frame.
  void advance_clip(State& state) const;
  [[nodiscard]] bool has(Phase phase) const;
  /// Runs the active states' lists, outer first, handling raised events after each.
  void run(State& state, Phase phase) const;
  /// For a machine without states or events, the one program that `run` runs; otherwise null.
  [[nodiscard]] const script::Program* sole_program(Phase phase) const;

  [[nodiscard]] const Chart& chart() const;
  /// The active states in document order, the root first.
  [[nodiscard]] std::span<const StateId> active(const State& state) const;
  /// The ids of the active states that have no children.
  [[nodiscard]] std::vector<std::string> configuration(const State& state) const;
  /// This frame's events and hidden clips, in order.
  [[nodiscard]] std::span<const Happening> happenings(const State& state) const;
  /// Whether `event` took a transition in this frame.
  [[nodiscard]] bool accepted(const State& state, EventId event) const;
  /// Appends the value of the `events` channel.
  void append_events(const State& state, std::string& out) const;
  [[nodiscard]] std::optional<EventId> find_event(std::string_view name) const;
  /// Indexed by `EventId`.
  [[nodiscard]] const std::vector<std::string>& event_names() const;
  /// Wipes what only tells of the frame just run, so that states with the same future are equal.
  void forget_frame(State& state) const;

  [[nodiscard]] ClipPosition clip(const State& state) const;
  /// Whether a clip has started, looped or stopped since this was last asked.
  bool take_clip_change(State& state) const;

  /// Whether a state has been entered, or a transition taken, since the run began.
  [[nodiscard]] bool ever_entered(const State& state, StateId id) const;
  [[nodiscard]] bool ever_taken(const State& state, std::size_t transition) const;

  struct Parts;
  /// The compiled tables and scripts, for analyses.
  [[nodiscard]] const Parts& parts() const { return *parts_; }

 private:
  std::unique_ptr<Parts> parts_;
};

}  // namespace feelbench
