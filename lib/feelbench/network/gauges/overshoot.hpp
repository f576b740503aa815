#pragma once

#include <algorithm>

#include "feelbench/network/gauges/row.hpp"

namespace feelbench::net {

class OvershootGauge {
 public:
  static MeasureList<OvershootGauge> measures() {
    return {{{"overshoot", "length",
              "How far it runs on where the actor never went, as into a wall: the farthest that it "
              "moved outwards beyond the box around the actor's path since half a second or more "
              "before the moment shown."},
             &OvershootGauge::most}};
  }

  void observe(const ReplicaRow& row) {
    const Vec3 truth = row.truth.pos;
    if (row.time == 0) boxes_.older = boxes_.newer = {truth, truth};
    if (!row.advanced) return;
    boxes_.advance(row.time, row.as_of, kMargin, {truth, truth});
    const PathSample& shown = row.shown;
    Vec3 beyond;
    extend(truth.x, shown.pos.x, shown.step.x, &Vec3::x, beyond);
    extend(truth.y, shown.pos.y, shown.step.y, &Vec3::y, beyond);
    extend(truth.z, shown.pos.z, shown.step.z, &Vec3::z, beyond);
    most_squared_ = std::max(most_squared_, length_squared(beyond));
  }

 private:
  static constexpr double kMargin = 0.5;

  struct Bounds {
    Vec3 low;
    Vec3 high;
  };

  [[nodiscard]] double most() const {
    return most_squared_ > kStillSquared ? std::sqrt(most_squared_) : 0;
  }

  void extend(double truth, double shown, double step, double Vec3::*axis, Vec3& beyond) {
    boxes_.newer.low.*axis = std::min(boxes_.newer.low.*axis, truth);
    boxes_.newer.high.*axis = std::max(boxes_.newer.high.*axis, truth);
    if (step > 0) beyond.*axis = shown - std::max(boxes_.older.high.*axis, boxes_.newer.high.*axis);
    if (step < 0) beyond.*axis = std::min(boxes_.older.low.*axis, boxes_.newer.low.*axis) - shown;
    beyond.*axis = std::max(beyond.*axis, 0.0);
  }

  Recent<Bounds> boxes_;
  double most_squared_ = 0;
};

}  // namespace feelbench::net
