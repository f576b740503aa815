#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "feelbench/base/maths.hpp"
#include "feelbench/script/scope.hpp"

namespace feelbench {

class Clock;

/// One call of a function over the run, such as `highest(hero.pos.y)`.
struct Aggregate {
  enum class Kind : std::uint8_t {
    highest,
    lowest,
    mean,
    rms,
    percentile,
    final,
    at,
    first,
    last,
    duration,
    count
  };

  Kind kind = Kind::highest;
  script::Program sample;  ///< Computes `value` for a row.
  script::Value value;
  std::optional<script::Expression> condition;
  /// Fixed for the run: the time for `at`, the percentage for `percentile`.
  script::Expression argument;
  script::Value result;
  /// Later than every aggregate that it contains, since it needs their results.
  int pass = 1;
};

/// Accumulates an aggregate over one pass. Only `percentile` keeps a series.
class Accumulator {
 public:
  Accumulator(const Aggregate& aggregate, const Clock& clock, State& start);

  /// The one row that it needs, or nothing if it needs them all.
  [[nodiscard]] std::optional<std::int64_t> only_row() const { return only_row_; }
  /// Writes only scratch slots of `state`.
  void observe(State& state);
  void write_result(State& state);

 private:
  const Aggregate* aggregate_;
  std::optional<std::int64_t> only_row_;
  double argument_ = 0;
  Vec3 value_{kNull, kNull, kNull};
  double sum_ = 0;
  std::int64_t count_ = 0;
  bool held_ = false;
  bool met_null_ = false;
  std::vector<double> series_;
};

}  // namespace feelbench
