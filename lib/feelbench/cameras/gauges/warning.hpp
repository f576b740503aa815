#pragma once

#include <algorithm>
#include <vector>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

template <class Space>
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

  void observe(const CameraRow<Space>& row) {
    if (row.teleported) count_ = 0;
    if (count_ == capacity_) drop_oldest();
    const std::size_t newest = index(count_++);
    const Seen seen{row.time, Space::view(row.camera)};
    if (newest == made_) {
      ring_.push_back(seen);
      ++made_;
    } else {
      ring_[newest] = seen;
    }
    // Only a shorter warning matters, so one view from `least_` ago answers for most rows.
    if (!std::isnan(least_)) {
      while (count_ > 1 && row.time - ring_[index(1)].time >= least_ - kStill) drop_oldest();
    }

    if (!row.travels || ring_[oldest_].view.contains(row.target)) return;
    while (count_ > 1 && !ring_[oldest_].view.contains(row.target)) drop_oldest();
    const double warning = row.time - ring_[oldest_].time;
    if (!(warning >= least_)) least_ = warning;
  }

 private:
  static constexpr std::int64_t kMostRows = 1 << 13;

  struct Seen {
    double time;
    typename Space::View view;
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
  std::size_t made_ = 0;    ///< Its size, which would take a division to ask for.
  std::size_t capacity_ = 0;
  std::size_t oldest_ = 0;
  std::size_t count_ = 0;
  double least_ = kNull;
};

}  // namespace feelbench
