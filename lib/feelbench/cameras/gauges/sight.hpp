#pragma once

#include <algorithm>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

/// Whether the player sees the targets, and how much of the way before them.
template <class Space>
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

  void observe(const CameraRow<Space>& row) {
    if (row.dt <= 0 || (row.teleported && !row.cut)) return;
    const auto& view = Space::view(row.camera);
    const auto is_seen = [&](const Sighting& target) {
      return view.contains(Space::point(target.pos));
    };
    const bool middle_seen = view.contains(row.target);
    if (!(Space::kOneTarget ? middle_seen : std::ranges::all_of(row.targets, is_seen)))
      time_off_screen_ += row.dt;
    if (!row.travels && row.targets[0].facing != facing_) {
      facing_ = row.targets[0].facing;
      faced_ = Space::point(direction_of(facing_, row.dims));
    }
    const auto way = row.travels ? row.heading : faced_;
    const double ahead =
        middle_seen ? view.distance_to_edge(row.target, way, row.rig.settings().far) : 0;
    ahead_.add(ahead, row.dt);
    if (!(ahead >= least_ahead_)) least_ahead_ = ahead;
  }

 private:
  double time_off_screen_ = 0;
  TimedMean ahead_;
  double least_ahead_ = kNull;
  double facing_ = kNull;
  typename Space::Vec faced_;  ///< The direction of `facing_`.
};

}  // namespace feelbench
