#pragma once

#include <string>

#include "feelbench/kernel/body.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

class Collider;
class World;

/// Moves one actor's body, resolving collisions as some engine does.
class Mover {
 public:
  virtual ~Mover() = default;

  /// The model's own keys in the actor's `mover`.
  virtual void declare(Fields& /*mover*/) {}
  /// Makes the mover's state and channels. `world` outlives the mover.
  virtual void allocate(Layout& layout, const std::string& actor, const BodySlots& body,
                        const World& world) = 0;
  /// Hands over the body's shape and contacts, after `allocate`. Only movers that collide keep it.
  virtual void attach(const Collider& /*collider*/) {}
  /// Whether solids stop it, so that contacts and their events can occur.
  [[nodiscard]] virtual bool meets_solids() const { return false; }
  /// Moves the body by `vel * dt`, over `state.moment.move_begin` to `move_end`. Never allocates.
  virtual void move(State& state, double dt) const = 0;
};

}  // namespace feelbench
