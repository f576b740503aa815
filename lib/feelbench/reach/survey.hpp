#pragma once

#include <vector>

#include "feelbench/geometry/box.hpp"
#include "feelbench/reach/subject.hpp"

namespace feelbench::reach {

/// How one slot behaved.
struct Habit {
  double largest = 0;     ///< In size.
  bool whole = true;      ///< It only held whole numbers.
  bool restless = false;  ///< It goes to and fro, or runs like a clock, in ordinary play.
  bool reverts = false;   ///< It went back at least once.
  bool settles = false;   ///< It has nearly always one value while the actor is on the ground.
};

/// The scales of an actor's movement, from some minutes of seeded random play. They fit the search
/// to any machine, unit and mover.
struct Survey {
  explicit Survey(const Subject& subject);

  bool floats = false;        ///< It does not fall, as when seen from above.
  bool nimble = false;        ///< Its speed along the ground follows the input at once.
  double speed = 0;           ///< A brisk speed along the ground.
  double climb = 0;           ///< The fastest rise; `speed` if that is more.
  double gravity = 0;         ///< The usual pull in the air.
  Box bounds;                 ///< The level, with room to jump round its outside.
  std::vector<Habit> habits;  ///< By slot.
};

}  // namespace feelbench::reach
