#pragma once

#include "feelbench/interaction/agent.hpp"
#include "feelbench/kernel/meter.hpp"

namespace feelbench::interact {

/// What an agent banked, risked and lost, and how long it only waited for its queue.
const MeasureList<Meter>& economy_measures();
MeterSpec economy_meter(const Agent& agent);

}  // namespace feelbench::interact
