#pragma once

#include <vector>

#include "feelbench/reach/map.hpp"

namespace feelbench::reach {

/// A ledge from which another could be reached before a change, and now cannot.
struct Trap {
  Ledge ledge;  ///< Of the map after the change.
  Box cut_off;  ///< The first such other ledge. It is still in reach from the start.
};

std::vector<Trap> find_traps(Map& before, Map& after);

}  // namespace feelbench::reach
