#pragma once

#include <algorithm>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

/// Whether the player sees the targets, and how much of the way before them.
class SightGauge {
 public:
  static MeasureList<SightGauge> measures() {
    return {
        {{"time_off_screen", "s",
          "The time for which any target's feet were outside the view; 0 if never."},
         &SightGauge::time_off_screen_},
        {{"visible_ahead", "length",
          "How much of the way ahead the player sees: the mean distance from the target to the "
          "view's edge, along its travel, or along its facing when it is still. In 3D, `far` "
          "at most."},
         [](const SightGauge& gauge) { return gauge.ahead_.value(); }},
        {{"visible_ahead_min", "length", "The least such distance."}, &SightGauge::least_ahead_}};
  }

  void observe(const CameraRow& row) {
    if (row.dt <= 0 || (row.teleported && !row.cut)) return;
    const CameraView& view = row.camera.view;
    const auto in_view = [&](const Sighting& target) { return view.contains(target.pos); };
    if (!std::all_of(row.targets.begin(), row.targets.end(), in_view)) time_off_screen_ += row.dt;

    const Vec3 way =
        row.heading != Vec3{} ? row.heading : direction_of(row.targets[0].facing, row.dims);
    const double ahead = view.distance_to_edge(row.target, way, row.rig.settings().far);
    ahead_.add(ahead, row.dt);
    least_ahead_ = std::fmin(least_ahead_, ahead);
  }

 private:
  double time_off_screen_ = 0;
  TimedMean ahead_;
  double least_ahead_ = kNull;
};

}  // namespace feelbench
