#pragma once

#include <string>
#include <vector>

#include "feelbench/machine/chart.hpp"

namespace feelbench {

/// Finds unreachable states, dead ends, shadowed transitions and events that nothing raises, in a
/// linked chart. Any guard is taken to hold at some time. `sent` names events from outside.
std::vector<MachineFinding> lint(const Chart& chart, const std::vector<std::string>& sent);

}  // namespace feelbench
