#pragma once

#include "feelbench/cameras/view.hpp"

namespace feelbench {

/// One row of a camera that was not simulated here.
struct RecordedView {
  CameraView view;
  Vec3 centre;         ///< Where its target would be, had the camera no lag and no lead.
  Vec3 resting_place;  ///< Where `centre` ends up if the target stays put.
};

}  // namespace feelbench
