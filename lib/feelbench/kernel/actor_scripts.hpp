#pragma once

#include <optional>
#include <vector>

#include "feelbench/kernel/timers.hpp"
#include "feelbench/machine/machine.hpp"

namespace feelbench {

class Builder;
struct Actor;

/// The parts of an actor that only the frame itself needs: where it starts, its `vars`, its
/// `events` table and its timers.
struct ActorScripts {
  struct Variable {
    /// Reads its starting value.
    void declare(Setting& value);

    SourceText name;
    Vec3 initial{};
    int size = 1;
  };
  /// Sends its event on each frame in which its condition becomes true.
  struct EventRule {
    SourceText name;
    SourceText text{};
    script::Expression condition{};
    Slot held = 0;
    EventId event = 0;
  };

  /// Running totals of how far assignments to `pos` have moved the body, teleports aside.
  struct ScriptedMotion {
    VecSlot in_frames;
    VecSlot in_steps;  ///< Within fixed steps.
  };

  void declare(Fields& fields);
  /// Makes the actor's own channels and script functions.
  void allocate(Builder& builder, Actor& actor);
  void compile(Builder& builder, Actor& actor);

  Vec3 start_position;
  SourceText start_marker;
  Vec3 start_velocity;
  double start_facing = 0;
  std::vector<Variable> variables;
  std::vector<EventRule> rules;
  Timers timers;

  Slot running = 0;  ///< Whether its scripts run in this frame, while actors take turns.
  std::optional<ScriptedMotion> scripted_motion;  ///< Set if any script assigns `pos`.
  VecSlot last_row_pos;
  // With interpolation, `pos` holds the drawn position between frames, and these the body's.
  VecSlot true_pos;
  VecSlot earlier_pos;
  Slot drawn = 0;
};

}  // namespace feelbench
