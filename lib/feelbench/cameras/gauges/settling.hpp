#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

/// Overshoot and settling time, over the rests: spells in which nothing drives the camera.
template <class Space>
class SettlingGauge {
 public:
  static MeasureList<SettlingGauge> measures() {
    return {{{"overshoot", "length",
              "How far it swings past: in a rest, the furthest that it was beyond its resting "
              "place, in the direction last driven. Null if there is no rest."},
             [](const SettlingGauge& gauge) { return gauge.with_this_rest().overshoot; }},
            {{"settling_time", "s",
              "How long it drifts on: from the start of a rest until it stays within "
              "`settled_within` (2%) of its widest gap from its resting place. The longest of the "
              "rests that settled."},
             [](const SettlingGauge& gauge) { return gauge.with_this_rest().settling_time; }}};
  }

  void reserve(std::int64_t rows) {
    capacity_ = static_cast<std::size_t>(std::min(rows + 1, kMostRows));
    path_.reserve(capacity_);
  }

  void observe(const CameraRow<Space>& row) {
    const RigState& camera = row.camera;
    const Vec centre = Space::point(camera.centre);
    const Vec drive = direction_driven(row);
    if (row.cut || drive != Vec{}) {
      if (rested_) worst_ = with_this_rest();
      rested_ = false;
      path_.clear();
      if (!row.cut) path_.push_back({row.time, centre});
      driven_along_ = row.cut ? Vec{} : drive;
    } else if (!path_.empty()) {
      rested_ = true;
      resting_place_ = Space::point(row.rig.resting_place(camera));
      settled_within_ = row.rig.settings().settled_within;
      if (path_.size() < capacity_ && length(centre - path_.back().centre) > kStill)
        path_.push_back({row.time, centre});
    }
  }

 private:
  using Vec = typename Space::Vec;
  static constexpr std::int64_t kMostRows = 1 << 16;

  /// What can drive a camera while its target stands.
  struct Aim {
    Vec lead;
    Vec3 pointer;
    double facing = 0;
  };
  struct Sample {
    double time;
    Vec centre;
  };
  struct Worst {
    double overshoot = kNull;
    double settling_time = kNull;
  };

  Vec direction_driven(const CameraRow<Space>& row) {
    // As the camera saw it, which may be a frame late.
    const Vec target = Space::point(row.camera.target);
    const Vec drive = heading_of(target - std::exchange(last_target_, target));
    const LookAheadTraits lead = row.rig.look_ahead_traits();
    if (!lead.follows_facing && !lead.follows_mouse) return drive;
    const Aim now{Space::point(row.camera.look_ahead.lead), row.pointer, row.targets[0].facing};
    const Aim last = std::exchange(last_aim_, now);
    const bool aimed = (lead.follows_facing && now.facing != last.facing) ||
                       (lead.follows_mouse && now.pointer != last.pointer);
    return aimed && drive == Vec{} ? heading_of(now.lead - last.lead) : drive;
  }

  [[nodiscard, gnu::noinline]] Worst with_this_rest() const {
    Worst worst = worst_;
    if (!rested_) return worst;
    double widest_squared = 0;
    double beyond = 0;
    for (const Sample& sample : path_) {
      widest_squared = std::max(widest_squared, length_squared(sample.centre - resting_place_));
      beyond = std::max(beyond, dot(sample.centre - resting_place_, driven_along_));
    }
    worst.overshoot = std::fmax(worst.overshoot, beyond > 2 * kStill ? beyond : 0);

    const double band = std::max(std::sqrt(widest_squared) * settled_within_, 2 * kStill);
    const auto last_outside = std::find_if(path_.rbegin(), path_.rend(), [&](const Sample& sample) {
      return length(sample.centre - resting_place_) > band;
    });
    if (last_outside != path_.rbegin() && path_.size() < capacity_) {
      worst.settling_time =
          std::fmax(worst.settling_time, last_outside.base()->time - path_[0].time);
    }
    return worst;
  }

  Vec last_target_;
  Aim last_aim_;
  Vec driven_along_;
  bool rested_ = false;
  Vec resting_place_;
  double settled_within_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Sample> path_;  ///< From the last row that drove it, the rows in which it moved.
  Worst worst_;
};

}  // namespace feelbench
