#pragma once

#include <algorithm>

#include "feelbench/network/gauges/row.hpp"

namespace feelbench::net {

/// What the packets cost, and how late they come.
class TrafficGauge {
 public:
  static MeasureList<TrafficGauge> measures() {
    return {{{"safe_delay", "s",
              "The least `delay` at which `buffered` would not have run out on these packets: the "
              "highest `age`. It is exact for this run's frames, so allow one frame more."},
             &TrafficGauge::oldest_},
            {{"bandwidth", "B/s", "Bytes sent a second, both ways for `prediction`."},
             [](const TrafficGauge& gauge) {
               return gauge.time_ > 0 ? gauge.bytes_ / gauge.time_ : kNull;
             }}};
  }

  void observe(const ReplicaRow& row) {
    time_ = row.time;
    bytes_ = (*row.state)[row.slots.traffic.bytes];
    if (row.slots.age) oldest_ = std::max((*row.state)[*row.slots.age], oldest_);
  }

 private:
  double time_ = 0;
  double bytes_ = 0;
  double oldest_ = kNull;
};

}  // namespace feelbench::net
