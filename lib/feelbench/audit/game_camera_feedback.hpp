#pragma once

#include "feelbench/audit/trials.hpp"

namespace feelbench::auditing {

/// Finds `camera_feedback` in a game, which gives only whole runs, by holding the mouse still at
/// several places.
void try_still_mouse(Trials& trials);

}  // namespace feelbench::auditing
