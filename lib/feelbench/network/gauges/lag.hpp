#pragma once

#include <algorithm>
#include <vector>

#include "feelbench/network/gauges/row.hpp"

namespace feelbench::net {

class LagGauge {
 public:
  static MeasureList<LagGauge> measures() {
    return {{{"lag", "s",
              "How far in the past it is shown: the delay at which the true path best fits the "
              "shown one, by least squares over the first 65,536 rows."},
             &LagGauge::seconds}};
  }

  void reserve(std::int64_t rows) {
    limit_ = static_cast<std::size_t>(std::min(rows, kMostRows));
    rows_.reserve(limit_);
  }

  void observe(const ReplicaRow& row) {
    if (rows_.size() == limit_) return;
    if (row.teleported) first_comparable_ = rows_.size();
    rows_.push_back({row.truth.pos, row.shown.pos, first_comparable_});
    if (row.left_behind) rows_.back().first_comparable = limit_;
    seconds_ = row.time;
    if (row.truth.step != Vec3{}) {
      trail_sum_ += row.time - row.as_of;
      ++moving_rows_;
    }
  }

 private:
  static constexpr std::int64_t kMostRows = 1 << 16;
  static constexpr double kLongestStep = 16;

  struct Row {
    Vec3 truth;
    Vec3 shown;
    /// The earliest row of the true path that no teleport parts from `shown`.
    std::size_t first_comparable;
  };

  [[nodiscard]] double seconds() const {
    if (moving_rows_ == 0) return kNull;
    const auto last = static_cast<double>(rows_.size() - 1);
    const double frame = seconds_ / last;
    // Newton's steps in whole rows, within a bracket that each one narrows. They start from the
    // age of the data shown, which keeps a repeating path from fitting a lap late.
    double low = 0;
    double high = last;
    double shift = std::floor(clamp(trail_sum_ / moving_rows_ / frame, 0, last - 1));
    while (low < high) {
      // Lengths near the largest number overflow, and then nothing fits.
      if (std::isnan(shift)) return kNull;
      const double step = step_from(static_cast<std::size_t>(shift));
      // Only a replica that never set off fits a shift of the whole run.
      if (step >= 0 && step <= 1) return shift + step < last ? (shift + step) * frame : kNull;
      (step < 0 ? high : low) = step < 0 ? shift : shift + 1;
      shift = clamp(shift + std::floor(clamp(step, -kLongestStep, kLongestStep)), low, high - 1);
    }
    return low < last ? low * frame : kNull;
  }

  /// The best further shift, in rows, if the true path ran straight on from this one.
  [[nodiscard]] double step_from(std::size_t shift) const {
    double along = 0;
    double squares = 0;
    for (std::size_t row = shift + 1; row < rows_.size(); ++row) {
      if (row - shift <= rows_[row].first_comparable) continue;
      const Vec3 truth = rows_[row - shift].truth;
      const Vec3 back = rows_[row - shift - 1].truth - truth;
      along += dot(rows_[row].shown - truth, back);
      squares += length_squared(back);
    }
    return squares > 0 ? along / squares : kInfinity;
  }

  std::size_t limit_ = 0;
  std::vector<Row> rows_;
  std::size_t first_comparable_ = 0;
  double seconds_ = 0;
  double trail_sum_ = 0;
  double moving_rows_ = 0;
};

}  // namespace feelbench::net
