#pragma once

#include "feelbench/kernel/model.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// The keys of one actor, the systems' among them. The model's clock is declared already.
void declare_actor(Fields& fields, Actor& actor, Model& model);

}  // namespace feelbench
