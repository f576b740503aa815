#pragma once

#include <algorithm>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

/// How far ahead of its target, and behind it, the camera gets.
template <class Space>
class FramingGauge {
 public:
  static MeasureList<FramingGauge> measures() {
    return {{{"lead", "length",
              "How far it looks ahead: the furthest that it got from its target in the "
              "look-ahead's direction; 0 with none."},
             &FramingGauge::lead_},
            {{"lag", "length",
              "How far it drags behind: the furthest that it trailed its target, along the "
              "target's direction of travel. Null if the target never moves."},
             &FramingGauge::lag_}};
  }

  void observe(const CameraRow<Space>& row) {
    const auto ahead = Space::point(row.camera.centre - row.rig.home(row.camera, row.middle));
    // A camera that has yet to cut is still where the target was before its teleport.
    if (row.rig.may_lead() && (row.cut || !row.teleported))
      lead_ = std::max(lead_, dot(ahead, heading_of(Space::point(row.camera.look_ahead.lead))));
    if (row.travels) raise_to(lag_, std::max(0.0, -dot(ahead, row.heading)));
  }

 private:
  double lead_ = 0;
  double lag_ = kNull;
};

}  // namespace feelbench
