#pragma once

#include "feelbench/core/settings.hpp"
#include "feelbench/sim/model.hpp"

namespace feelbench {

/// The keys of one actor, the systems' among them. The model's clock is declared already.
void declare_actor(Fields& fields, Actor& actor, Model& model);

}  // namespace feelbench
