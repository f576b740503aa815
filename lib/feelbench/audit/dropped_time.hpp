#pragma once

#include "feelbench/audit/context.hpp"

namespace feelbench::auditing {

/// Finds walkers that stop at each tile or waypoint for the rest of the frame, as `frame_rate`.
/// Each loss is under a frame, which the comparison of paths takes for sampling; but the losses add
/// up.
void find_dropped_time(AuditContext& audit);

}  // namespace feelbench::auditing
