#pragma once

#include "feelbench/kernel/model.hpp"

namespace feelbench {

/// Gives a new model every system that a scenario can use.
void add_systems(Model& model);

}  // namespace feelbench
