#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "feelbench/kernel/meter.hpp"
#include "feelbench/measures/aggregate.hpp"
#include "feelbench/measures/selection.hpp"

namespace feelbench {

struct Model;

/// All that accumulates over one pass through a run's rows, whoever steps them. The first pass has
/// the built-in meters. A function over the run that uses another's result needs a later one.
class Pass {
 public:
  /// `first_row` holds the results of earlier passes, and has yet to be observed. `selection` must
  /// outlive the pass.
  Pass(const Model& model, int number, State& first_row, const Selection& selection = everything());
  Pass(const Pass& other);
  /// `other` is the same pass of the same model. Never allocates.
  Pass& operator=(const Pass& other);
  ~Pass() = default;

  /// Writes only scratch slots of `row`. Never allocates.
  void observe(State& row) {
    for (Meter* meter : watching_) meter->observe(row);
    for (Accumulator& accumulator : every_row_) accumulator.observe(row);
    if (row.moment.frame == next_due_) [[unlikely]]
      observe_due(row);
  }

  [[nodiscard]] const Selection& selection() const { return *selection_; }

  /// Puts the results so far into the last row observed, or a copy. More rows may follow.
  void write_results(State& last_row);

 private:
  static const Selection& everything();
  void make_meters();
  void observe_due(State& row);

  const Model* model_;
  const Selection* selection_;
  int number_;
  std::vector<std::unique_ptr<Meter>> meters_;  ///< For each of the model's; null if not needed.
  std::vector<Meter*> watching_;                ///< Those that are not null.
  std::vector<Accumulator> every_row_;
  std::vector<Accumulator> single_row_;  ///< In the order of their rows.
  std::size_t served_ = 0;               ///< How many of those have had theirs.
  std::int64_t next_due_ = 0;
};

}  // namespace feelbench
