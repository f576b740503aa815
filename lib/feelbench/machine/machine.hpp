#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/core/settings.hpp"
#include "feelbench/script/scope.hpp"

namespace feelbench {

/// An event's name, resolved at load for one machine.
using EventId = std::uint32_t;

/// The action lists that run every frame while their state is active.
enum class Phase : std::uint8_t { fixed_update, update, after_move, late_update };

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
  /// `in_state`, `play` and the routines in `scope`.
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
  /// Clears the frame's record of events.
  void begin_frame(State& state) const;
  /// Handles one event, and all that follows from it.
  void dispatch(State& state, EventId event) const;
  /// Takes raised events, delayed transitions that are due and eventless ones, to completion.
  void settle(State& state) const;
  /// Moves the playing clip on by a frame.
  void advance_clip(State& state) const;
  [[nodiscard]] bool has(Phase phase) const;
  /// Runs the active states' lists, outer first, handling raised events after each.
  void run(State& state, Phase phase) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace feelbench
