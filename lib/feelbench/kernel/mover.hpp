#pragma once

#include <optional>
#include <string_view>

#include "feelbench/settings/settings.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

class Builder;
struct Actor;

/// What measures, audits, searches and pictures need to know of a mover.
struct MoverTraits {
  /// Whether solids stop it, so that it can be grounded and have contacts.
  bool collides = false;
  /// Whether `vel` loses what a solid stops, so that after a move it is the true velocity.
  bool corrects_vel = false;
  /// Whether it steps from cell to cell, steered by `move`, and blocks others that do.
  bool on_grid = false;
  /// Whether `pos` moves by whole pixels, so that only `vel` tells its speed in one frame.
  bool whole_pixels = false;
  /// Whether it applies forces of its own, so that each move must be one whole step.
  bool integrates = false;
  /// Set if its engine bounds a long frame by a count of fixed steps, and not by a time.
  std::optional<int> max_steps_per_frame{};
  /// A sentence for a user whose `grounded` flickers, if the mover has a cause of its own.
  std::string_view grounding_advice{};
};

/// Moves one actor's body, resolving collisions as some engine does.
class Mover {
 public:
  virtual ~Mover() = default;

  [[nodiscard]] virtual MoverTraits traits() const { return {}; }
  /// The model's own keys in the actor's `mover`.
  virtual void declare(Fields& /*mover*/) {}
  /// Makes the mover's state and channels. The actor's body has its slots by now.
  virtual void allocate(Builder& builder, Actor& actor) = 0;
  /// Moves the body by `vel * dt`, over `state.moment.move_begin` to `move_end`. Never allocates.
  virtual void move(State& state, double dt) const = 0;
  /// Drops any motion that the mover keeps besides `vel`.
  virtual void halt(State& /*state*/) const {}
  /// Takes up a position that something else has given the body.
  virtual void settle(State& /*state*/) const {}
};

}  // namespace feelbench
