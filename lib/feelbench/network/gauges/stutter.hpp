#pragma once

#include <algorithm>

#include "feelbench/network/gauges/row.hpp"

namespace feelbench::net {

/// How unevenly the replica moves, beyond what the actor itself does.
class StutterGauge {
 public:
  static MeasureList<StutterGauge> measures() {
    return {{{"stutter", "",
              "How jerky it looks. A late but faithful copy scores 0, and one that moves every "
              "other frame scores 2. It is `sqrt(E / V)`: E sums the squared changes of shown "
              "velocity from frame to frame, less the actor's own, and V the actor's squared "
              "speed."},
             &StutterGauge::score},
            {{"frozen_frames", "",
              "Frames in which it stood still, though the actor has moved in every frame since the "
              "moment shown."},
             &StutterGauge::frozen_},
            {{"starved_frames", "",
              "Frames in which its buffer had run out; null for a model with no buffer."},
             &StutterGauge::starved_}};
  }

  void observe(const ReplicaRow& row) {
    starved_ += row.slots.starved ? (*row.state)[*row.slots.starved] : kNull;
    if (!row.advanced) return;
    credit_.advance(row.time, row.as_of, kMargin, 0);
    credit_.newer += row.truth.change_squared;
    double unexplained = row.shown.change_squared;
    for (double* credit : {&credit_.older, &credit_.newer}) {
      const double used = std::min(*credit, unexplained);
      *credit -= used;
      unexplained -= used;
    }
    if (unexplained > kRounding * (length_squared(row.shown.vel) + row.shown.change_squared))
      excess_ += unexplained;
    speeds_ += length_squared(row.truth.vel);

    if (length_squared(row.truth.step) <= kStillSquared) moving_since_ = row.time;
    if (!row.cut && length_squared(row.shown.step) <= kStillSquared && moving_since_ < row.as_of)
      ++frozen_;
  }

 private:
  static constexpr double kMargin = 0.1;
  static constexpr double kRounding = 1e-9;

  [[nodiscard]] double score() const { return speeds_ > 0 ? std::sqrt(excess_ / speeds_) : kNull; }

  /// The actor's own changes of velocity. They lapse soon after the replica is past them, so that
  /// softening a jump cannot make up for a freeze elsewhere.
  Recent<double> credit_;
  double excess_ = 0;
  double speeds_ = 0;
  double moving_since_ = 0;
  double frozen_ = 0;
  double starved_ = 0;
};

}  // namespace feelbench::net
