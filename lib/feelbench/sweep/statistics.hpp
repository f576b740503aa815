#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "feelbench/base/maths.hpp"

namespace feelbench {

/// What a sample says of its population's mean. What it is too small to say is null.
struct Estimate {
  std::int64_t count = 0;
  double mean = kNull;
  double deviation = kNull;  ///< The sample's standard deviation.
  double low = kNull;
  double high = kNull;
};

/// Gives Student's t intervals at one level of confidence.
class Estimator {
 public:
  /// Fails unless `confidence` is between 0 and 1.
  explicit Estimator(double confidence);

  /// Null values are left out.
  Estimate operator()(std::span<const double> sample);

 private:
  double confidence_;
  std::map<std::int64_t, double> critical_values_;  ///< By degrees of freedom.
};

}  // namespace feelbench
