#pragma once

#include <algorithm>

#include "feelbench/network/gauges/row.hpp"

namespace feelbench::net {

/// How often, and how far, a model that guesses has to take its guess back.
class CorrectionGauge {
 public:
  static MeasureList<CorrectionGauge> measures() {
    return {{{"corrections", "",
              "How often it was pulled to another place, for `prediction` and `rollback`; null for "
              "the rest."},
             [](const CorrectionGauge& gauge) { return gauge.guesses_ ? gauge.count_ : kNull; }},
            {{"correction_mean", "length", "The mean size of those corrections."},
             [](const CorrectionGauge& gauge) { return gauge.sum_ / gauge.count_; }},
            {{"correction_max", "length", "The largest of them."}, &CorrectionGauge::largest_},
            {{"rollback_depth", "frames", "The most frames run again at once, for the same two."},
             &CorrectionGauge::deepest_}};
  }

  void observe(const ReplicaRow& row) {
    if (!row.slots.correction || !row.slots.replayed) return;
    guesses_ = true;
    deepest_ = std::max((*row.state)[*row.slots.replayed], deepest_);
    const double size = (*row.state)[*row.slots.correction];
    if (size <= 0 || row.left_behind) return;
    ++count_;
    sum_ += size;
    largest_ = std::max(size, largest_);
  }

 private:
  bool guesses_ = false;
  double count_ = 0;
  double sum_ = 0;
  double largest_ = kNull;
  double deepest_ = kNull;
};

}  // namespace feelbench::net
