#include "feelbench/analysis/audit/rate_gaps.hpp"

#include <algorithm>

#include "feelbench/core/maths.hpp"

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
  const double fast_side = -outside_of(slow, row, slack, *(fast.begin() + row * factor));
  return std::abs(slow_side) > std::abs(fast_side) ? slow_side : fast_side;
}

double steady_gap(std::span<const RateGap> gaps, double most_sampling) {
  double least = kInfinity;
  for (const RateGap& pair : gaps) least = std::min(least, pair.gap * sign(gaps[0].gap));
  if (least <= 0) return 0;
  return std::max(0.0, least - std::min(1.5 * scatter_of(gaps), most_sampling));
}

}  // namespace feelbench::auditing
