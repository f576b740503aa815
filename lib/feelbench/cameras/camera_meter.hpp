#pragma once

#include <string>

#include "feelbench/cameras/rig.hpp"
#include "feelbench/kernel/meter.hpp"

namespace feelbench {

/// Where a camera keeps what its measures are taken from.
struct CameraSlots {
  Block<RigState> rig;
  Block<Sighting> targets;  ///< As they are in the current row.
  VecSlot pointer;          ///< The mouse, on the screen.
};

const MeasureList<Meter>& camera_measures();
/// `rig` outlives the meters.
MeterSpec camera_meter(const std::string& camera, const Rig& rig, CameraSlots slots, int dims);

}  // namespace feelbench
