#pragma once

#include <vector>

#include "feelbench/base/time.hpp"

namespace feelbench {

/// For a recording with no `grounded`: 1 in the rows in which the body stays level, bar the top of
/// a jump, or climbs from one level to the next. `heights` grow upwards.
std::vector<double> guess_grounded(const std::vector<double>& heights,
                                   const std::vector<Ticks>& times);

/// Whether some flight dips below both its start and its landing, which no fall can, and none rises
/// above both.
bool flights_go_down(const std::vector<double>& heights, const std::vector<double>& grounded);

}  // namespace feelbench
