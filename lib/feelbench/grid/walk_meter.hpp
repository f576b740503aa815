#pragma once

#include <string>

#include "feelbench/grid/grid_mover.hpp"
#include "feelbench/kernel/meter.hpp"

namespace feelbench {

const MeasureList<Meter>& walk_measures();
MeterSpec walk_meter(const std::string& actor, Block<GridMover::Walk> walk);

}  // namespace feelbench
