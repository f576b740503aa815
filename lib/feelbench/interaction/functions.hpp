#pragma once

#include "feelbench/interaction/economy.hpp"

namespace feelbench::interact {

/// Gives an agent's scripts `interact`, `craft`, `equip` and the rest. A routine of the user's with
/// one of those names is left in place.
void define_functions(Economy& economy, const Agent& agent);

}  // namespace feelbench::interact
