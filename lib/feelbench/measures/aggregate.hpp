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
  /// Fails unless the function can take this as its `argument`.
  void check_argument(double given) const;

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
  Place place;
  script::Value result;
  /// Later than every aggregate that it contains, since it needs their results.
  int pass = 1;
};

/// Accumulates an aggregate over one pass. Only `percentile` keeps a series.
class Accumulator {
 public:
  Accumulator(const Aggregate& aggregate, const Clock& clock, State& start);

  /// Makes room for the series of a whole run. A copy needs that again.
  void reserve(const Clock& clock);
  /// The one row to observe, which may never come, or nothing if it needs them all.
  [[nodiscard]] std::optional<std::int64_t> only_row() const { return only_row_; }
  /// Writes only scratch slots of `state`.
  void observe(State& state);
  /// More rows may follow.
  void write_result(State& last_row);

 private:
  void take(State& state);

  const Aggregate* aggregate_;
  double plain_extreme_ = 0;  ///< 1 for the highest of a bare channel, and -1 for its lowest.
  std::optional<std::int64_t> only_row_;
  double argument_ = 0;
  Vec3 value_{kNull, kNull, kNull};
  double sum_ = 0;
  std::int64_t count_ = 0;
  bool held_ = false;
  bool met_null_ = false;
  std::size_t capacity_ = 0;
  std::vector<double> series_;
};

}  // namespace feelbench
