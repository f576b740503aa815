#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "feelbench/network/gauges/row.hpp"

namespace feelbench::net {

/// The mean, highest and exact 95th percentile of the error, keeping only a tenth of the series.
class ErrorGauge {
 public:
  static MeasureList<ErrorGauge> measures() {
    return {
        {{"error_mean", "length", "How far it is shown from where the actor is, on average."},
         [](const ErrorGauge& gauge) { return gauge.sum_ / static_cast<double>(gauge.count_); }},
        {{"error_p95", "length",
          "The error that one row in twenty exceeds: element `floor(0.95 n)`, counted from 0, "
          "of the n sorted values."},
         &ErrorGauge::percentile_95},
        {{"error_max", "length", "The largest error."}, &ErrorGauge::highest_}};
  }

  void reserve(std::int64_t rows) {
    keep_ = static_cast<std::size_t>(rows / 20 + 1);
    top_.reserve(2 * keep_);
  }

  void observe(const ReplicaRow& row) {
    if (row.left_behind) return;
    sum_ += row.error;
    highest_ = std::max(highest_, row.error);
    ++count_;
    if (!(row.error > floor_)) return;
    top_.push_back(row.error);
    if (top_.size() < 2 * keep_) return;
    floor_ = largest(top_, keep_);
    top_.resize(keep_);
  }

 private:
  /// Counted from 1. It leaves the larger ones in front.
  static double largest(std::vector<double>& values, std::size_t rank) {
    const auto nth = values.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::nth_element(values.begin(), nth, values.end(), std::greater<>());
    return *nth;
  }

  /// Null once a simulation is stepped so far past its clock that too few errors were kept.
  [[nodiscard]] double percentile_95() const {
    const std::size_t rank = count_ - count_ * 95 / 100;
    std::vector<double> top = top_;
    return rank == 0 || rank > std::min(keep_, top.size()) ? kNull : largest(top, rank);
  }

  std::size_t keep_ = 0;
  std::vector<double> top_;
  double floor_ = -1;
  double sum_ = 0;
  double highest_ = 0;
  std::size_t count_ = 0;
};

}  // namespace feelbench::net
