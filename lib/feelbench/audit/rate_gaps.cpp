#include "feelbench/audit/rate_gaps.hpp"

#include <algorithm>

#include "feelbench/base/maths.hpp"

namespace feelbench::auditing {
namespace {

/// How far `value` is above or below all that the series holds within `reach` of `row`.
double outside_of(std::span<const double> series, int row, int reach, double value) {
  const auto [low, high] = std::minmax_element(
      series.begin() + std::max(row - reach, 0),
      series.begin() + std::min<std::ptrdiff_t>(row + reach + 1, std::ssize(series)));
  return value - clamp(value, *low, *high);
}

double scatter_of(std::span<const RateGap> gaps) {
  RateGap mean;
  for (const RateGap& pair : gaps) {
    mean.dt += pair.dt / static_cast<double>(gaps.size());
    mean.gap += pair.gap / static_cast<double>(gaps.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const RateGap& pair : gaps) {
    covariance += (pair.dt - mean.dt) * (pair.gap - mean.gap);
    variance += (pair.dt - mean.dt) * (pair.dt - mean.dt);
  }
  double lowest = kInfinity;
  double highest = -kInfinity;
  for (const RateGap& pair : gaps) {
    const double residual = pair.gap - pair.dt * covariance / variance;
    lowest = std::min(lowest, residual);
    highest = std::max(highest, residual);
  }
  return highest - lowest;
}

}  // namespace

double gap_beyond_shift(std::span<const double> slow, std::span<const double> fast, int factor,
                        int row, int slack) {
  const double slow_side = outside_of(fast, row * factor, slack * factor, *(slow.begin() + row));
  const double fast_side =
      -outside_of(slow, row, slack, *(fast.begin() + std::ptrdiff_t{row} * factor));
  return std::abs(slow_side) > std::abs(fast_side) ? slow_side : fast_side;
}

double steady_gap(std::span<const RateGap> gaps, double most_sampling) {
  double least = kInfinity;
  for (const RateGap& pair : gaps) least = std::min(least, pair.gap * sign(gaps[0].gap));
  if (least <= 0) return 0;
  const double sampling = std::min(1.5 * scatter_of(gaps), most_sampling);
  return std::max(0.0, 1 - sampling / least) * std::abs(gaps[0].gap);
}

void Allowance::advance(std::size_t row, double gap) {
  const double step = series_[row] - series_[row - 1];
  if (std::max({std::abs(step), std::abs(last_step_), std::abs(gap)}) < least_ / 10) {
    rested_ = row;
    travel_ = longest_step_ = reversed_step_ = 0;
  }
  longest_step_ = std::max(longest_step_, std::min(std::abs(step), std::abs(last_step_)));
  if (step * last_step_ < 0) reversed_step_ = std::max(reversed_step_, std::abs(last_step_));
  last_step_ = step;
  for (std::size_t from = row - std::min(row - rested_, pace_rows_); from < row; ++from)
    travel_ = std::max(travel_, std::abs(series_[row] - series_[from]));
}

double Allowance::at(std::size_t row) const {
  constexpr std::size_t kReach = 8;
  const double before = series_[row] - series_[row - std::min(row, kReach)];
  const double after = series_[row] - series_[std::min(row + kReach, series_.size() - 1)];
  const bool turns = before * after > 0 && std::min(std::abs(before), std::abs(after)) > least_;
  // Where a movement ends varies by a step anyway, with the frame that sees its key. A turn does
  // too if it is sharp, or follows a sharp one; the top of a jump from the ground does not.
  const double step_here =
      std::max(std::abs(last_step_), std::abs(series_[row + 1] - series_[row]));
  const double sampling = turns ? 1.5 * std::max(step_here, reversed_step_) : longest_step_;
  return std::max({least_, share_ * travel_, sampling});
}

}  // namespace feelbench::auditing
