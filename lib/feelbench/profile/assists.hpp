#pragma once

#include "feelbench/profile/jumping.hpp"

namespace feelbench::profiling {

/// From the last row on a ledge to the last press that still gives the jump from the ground.
Reading coyote_time(const Subject& subject, const RunTrial& run, const JumpTrial& jump);

/// From the first press that gives a jump on landing, to the landing.
Reading jump_buffer(const Subject& subject, const JumpTrial& jump);

}  // namespace feelbench::profiling
