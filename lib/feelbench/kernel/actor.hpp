#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/kernel/body.hpp"
#include "feelbench/kernel/components.hpp"
#include "feelbench/kernel/mover.hpp"
#include "feelbench/machine/machine.hpp"

namespace feelbench {

class ActorInput;
struct ActorScripts;

/// What was touched, or what hit: `other.*`. Whoever sends such an event fills these first.
struct OtherSlots {
  VecSlot pos;
  VecSlot vel;
  VecSlot normal;
};

/// Which parts of a frame an actor has any use for. With these, and what a frame always needs,
/// at the start of an `Actor`, a crowd's frame leaves the rest of its memory alone.
struct FramePlan {
  bool samples_input = false;
  bool has_timers = false;
  bool has_rules_or_commands = false;
  bool settles = false;
  bool only_buttons_send = false;  ///< None of the three above.
  bool has_before_move = false;
  std::array<bool, 4> has_phase{};  ///< By `Phase`.
  VecSlot last_row_pos;
  std::array<const script::Program*, 4> sole_program{};  ///< By `Phase`, as `Machine` gives it.
};

/// One character: a body, a mover, a machine and its input.
struct Actor {
  Actor();
  Actor(const Actor&) = delete;
  Actor& operator=(const Actor&) = delete;
  ~Actor();

  FramePlan plan;
  BodySlots body;
  /// Frames for which the actor stands frozen, as in hitlag. Presses wait for it.
  Slot frozen = 0;
  bool moves_on_fixed_step = false;
  std::unique_ptr<Mover> mover;
  Machine machine;
  std::unique_ptr<ActorInput> input;
  /// If set, this produces the actor's row in place of all simulation, row 0 included.
  script::HostAction playback;
  /// Systems' work around each move. `after_move` comes before the machine's list of that name.
  std::vector<script::HostAction> before_move;
  std::vector<script::HostAction> after_move;
  std::unique_ptr<ActorScripts> scripts;

  std::string name;
  Place place;
  int index = 0;  ///< In name order.
  OtherSlots other;
  std::string mover_name;  ///< To show to the user. Code asks `traits`.
  MoverTraits traits;
  bool top_down = false;  ///< In 2D, whether y is known to run along the ground.
  /// What the domains have given it, such as its `Collider`.
  Components components;
};

}  // namespace feelbench
