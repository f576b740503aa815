#pragma once

#include "feelbench/kernel/actor.hpp"

namespace feelbench {

/// Declares `model` and that model's keys, and gives the actor the mover that they describe.
void declare_mover(Fields& mover, Actor& actor);

}  // namespace feelbench
