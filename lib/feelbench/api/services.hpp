#pragma once

namespace feelbench {

/// Hands `scenario/` the parts of the upper layers that a scenario can ask for. Every program calls
/// it before it loads one; later calls do nothing.
void install_services();

}  // namespace feelbench
