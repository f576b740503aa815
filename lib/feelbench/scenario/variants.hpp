#pragma once

#include "feelbench/settings/json.hpp"

namespace feelbench {

/// Merges in those of a machine's `variants` that suit the scenario, and removes that key. A
/// variant is named "2d", "3d", "m", "px" or "cm", or by a space and a unit, as in "2d px", which
/// wins. One that is a text is the reason why the machine cannot run there.
void apply_variants(Json& machine, const Json& scenario);

}  // namespace feelbench
