#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "feelbench/state/state.hpp"

namespace feelbench {

/// Accumulates some built-in measures over one run. It lives outside the state.
class Meter {
 public:
  virtual ~Meter() = default;
  /// Sees every row, from row 0. Never allocates.
  virtual void observe(const State& state) = 0;
  /// Fills one value for each measure of its `MeterSpec`. They start as `kNull`.
  virtual void report(std::span<double> values) = 0;
};

struct MeasureName {
  std::string name;    ///< In full: "hero.jump_height".
  std::string unit{};  ///< "length" stands for the scenario's unit: "length/s".
};

struct MeterSpec {
  std::vector<MeasureName> measures;
  /// Called once a run, with the number of rows that the meter will see.
  std::function<std::unique_ptr<Meter>(std::int64_t rows)> make;
};

}  // namespace feelbench
