#pragma once

#include "feelbench/reach/map.hpp"

namespace feelbench::reach {

/// Seeks in each of two maps what only the other has, and reports what still differs.
Json compare(Map& before, Map& after);
/// For subjects that may now graze hazards: adds the loss of what only that leads to.
void add_grazed_losses(Json& report, Map& before, Map& after);

}  // namespace feelbench::reach
