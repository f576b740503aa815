#pragma once

#include "feelbench/state/state.hpp"

namespace feelbench {

/// The slots that every actor has, whatever moves it.
struct BodySlots {
  VecSlot pos;  ///< The feet: the bottom centre.
  VecSlot vel;
  VecSlot motion;  ///< The last frame's real displacement / dt.
  Slot facing = 0;
  Slot grounded = 0;
  Slot on_wall = 0;
  Slot on_ceiling = 0;
  Slot teleported = 0;  ///< 1 from a teleport until the next frame begins.
};

}  // namespace feelbench
