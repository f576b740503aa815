#pragma once

#include "feelbench/audit/context.hpp"

namespace feelbench::auditing {

/// Finds the actor's cameras that ease at another pace at another rate, as `frame_rate`. The actor
/// is put aside and held there, so that no sampling of its own blurs the comparison.
void compare_camera_easing(AuditContext& audit, const Actor& actor);

}  // namespace feelbench::auditing
