#pragma once

#include <vector>

#include "feelbench/measures/goal.hpp"
#include "feelbench/measures/run.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {
struct Actor;
}

namespace feelbench::reach {

/// What scripts do with one slot. Merely updating it from itself is no use of it.
struct SlotUse {
  [[nodiscard]] bool read() const { return computed || !thresholds.empty(); }

  std::vector<double> thresholds;  ///< The fixed numbers that it is compared with, sorted.
  bool computed = false;           ///< Read in any other way.
  bool read_by_host = false;  ///< By a function that a script calls, as `overlaps` reads `pos`.
  bool sign_matters = false;
  bool written = false;
  bool in_goal = false;
};

/// All that can bear on one actor and a goal, found from the scripts.
struct SlotUses {
  SlotUses(const Setup& setup, const Actor& actor, const Goal& goal);

  const SlotUse& operator[](Slot slot) const { return slots[slot]; }

  std::vector<SlotUse> slots;
  /// The actor, then the others that it or the goal reads, or that can hit or block it.
  std::vector<const Actor*> actors;
};

/// For each slot, whether it is part of the region.
std::vector<bool> slots_in(const Region& region, const Layout& layout);

}  // namespace feelbench::reach
