#pragma once

#include <algorithm>
#include <vector>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

class WarningGauge {
 public:
  static MeasureList<WarningGauge> measures() {
    return {{{"warning_time", "s",
              "How long the player has to react: the longest time T such that every point that the "
              "target reached was in view T before. Null if all were in view from the start."},
             &WarningGauge::least_}};
  }

  void reserve(std::int64_t rows) {
    capacity_ = static_cast<std::size_t>(std::min(rows, kMostRows));
    ring_.reserve(capacity_);
  }

  void observe(const CameraRow& row) {
    if (row.teleported) count_ = 0;
    if (count_ == capacity_) drop_oldest();
    const std::size_t newest = index(count_++);
    if (newest == ring_.size()) {
      ring_.push_back({row.time, row.camera.view});
    } else {
      ring_[newest] = {row.time, row.camera.view};
    }
    // Only a shorter warning matters, so one view from `least_` ago answers for most rows.
    while (count_ > 1 && row.time - ring_[index(1)].time >= least_ - kStill) drop_oldest();

    if (row.heading == Vec3{} || ring_[oldest_].view.contains(row.target)) return;
    while (count_ > 1 && !ring_[oldest_].view.contains(row.target)) drop_oldest();
    least_ = std::fmin(least_, row.time - ring_[oldest_].time);
  }

 private:
  static constexpr std::int64_t kMostRows = 1 << 13;

  struct Seen {
    double time;
    CameraView view;
  };

  [[nodiscard]] std::size_t index(std::size_t age) const {
    const std::size_t unwrapped = oldest_ + age;
    return unwrapped < capacity_ ? unwrapped : unwrapped - capacity_;
  }

  void drop_oldest() {
    oldest_ = index(1);
    --count_;
  }

  std::vector<Seen> ring_;  ///< It grows to `capacity_`, so that an early copy is cheap.
  std::size_t capacity_ = 0;
  std::size_t oldest_ = 0;
  std::size_t count_ = 0;
  double least_ = kNull;
};

}  // namespace feelbench
