#include "feelbench/sweep/statistics.hpp"

#include <numbers>

#include "feelbench/base/error.hpp"

namespace feelbench {
namespace {

/// The chance that |t| is below sqrt(freedom) * tan(degrees). For whole degrees of freedom it is a
/// finite series in the angle's cosine.
double share_within(double degrees, std::int64_t freedom) {
  const double sine = maths::sin_degrees(degrees);
  const double cosine = maths::cos_degrees(degrees);
  const bool odd = freedom % 2 == 1;
  double term = odd ? cosine : 1;
  double sum = 0;
  for (std::int64_t power = odd ? 1 : 0; power <= freedom - 2; power += 2) {
    sum += term;
    term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
  }
  return odd ? degrees / 90 + 2 / std::numbers::pi * sine * sum : sine * sum;
}

double critical_value(double confidence, std::int64_t freedom) {
  constexpr int kHalvings = 64;
  double low = 0;
  double high = 90;
  for (int i = 0; i < kHalvings; ++i) {
    const double middle = (low + high) / 2;
    (share_within(middle, freedom) < confidence ? low : high) = middle;
  }
  return std::sqrt(static_cast<double>(freedom)) * maths::tan_degrees(low);
}

}  // namespace

Estimator::Estimator(double confidence) : confidence_(confidence) {
  if (!(confidence > 0 && confidence < 1))
    fail({}, "the confidence must be between 0 and 1, such as 0.95, but is {}", confidence);
}

Estimate Estimator::operator()(std::span<const double> sample) {
  // Welford's method, in which equal values give their own value and no spread, exactly.
  Estimate estimate;
  double mean = 0;
  double squares = 0;
  for (const double value : sample) {
    if (std::isnan(value)) continue;
    const double off = value - mean;
    mean += off / static_cast<double>(++estimate.count);
    squares += off * (value - mean);
  }
  if (estimate.count > 0) estimate.mean = mean;
  if (estimate.count < 2) return estimate;
  const std::int64_t freedom = estimate.count - 1;
  const auto [entry, is_new] = critical_values_.try_emplace(freedom);
  if (is_new) entry->second = critical_value(confidence_, freedom);
  estimate.deviation = std::sqrt(squares / static_cast<double>(freedom));
  const double reach =
      entry->second * estimate.deviation / std::sqrt(static_cast<double>(estimate.count));
  estimate.low = mean - reach;
  estimate.high = mean + reach;
  return estimate;
}

}  // namespace feelbench
