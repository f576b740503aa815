#include "feelbench/measures/pass.hpp"

#include <algorithm>

#include "feelbench/kernel/model.hpp"
#include "feelbench/measures/measures.hpp"

namespace feelbench {
namespace {

/// Computes the measures that wait for this pass. Those of pass 0 depend on parameters alone.
void compute_measures(const Measures& measures, const Selection& selection, int pass,
                      State& state) {
  for (const std::size_t index : measures.order) {
    const Measures::Formula& measure = measures.measures[index];
    if (measure.pass == pass && selection.needs(measure.result))
      measure.program.run_with_nulls(state);
  }
}

}  // namespace

const Selection& Pass::everything() {
  static const Selection all;
  return all;
}

Pass::Pass(const Model& model, int number, State& first_row, const Selection& selection)
    : model_(&model), selection_(&selection), number_(number) {
  const auto& measures = model.system<Measures>();
  if (number == 1) compute_measures(measures, selection, 0, first_row);
  for (const Aggregate& aggregate : measures.aggregates) {
    if (aggregate.pass != number || !selection.needs(aggregate.result.slots[0])) continue;
    Accumulator accumulator(aggregate, model.clock, first_row);
    (accumulator.only_row() ? single_row_ : every_row_).push_back(std::move(accumulator));
  }
  std::stable_sort(
      single_row_.begin(), single_row_.end(),
      [](const Accumulator& a, const Accumulator& b) { return a.only_row() < b.only_row(); });
  make_meters();
}

Pass::Pass(const Pass& other)
    : model_(other.model_),
      selection_(other.selection_),
      number_(other.number_),
      every_row_(other.every_row_) {
  for (Accumulator& accumulator : every_row_) accumulator.reserve(model_->clock);
  make_meters();
  *this = other;
}

Pass& Pass::operator=(const Pass& other) {
  if (this == &other) return *this;
  for (std::size_t i = 0; i < watching_.size(); ++i) watching_[i]->assign(*other.watching_[i]);
  every_row_ = other.every_row_;
  single_row_ = other.single_row_;
  served_ = other.served_;
  next_due_ = other.next_due_;
  return *this;
}

void Pass::make_meters() {
  if (number_ > 1) return;
  meters_.resize(model_->meters.size());
  for (std::size_t i = 0; i < meters_.size(); ++i) {
    if (selection_->gauges(i) == 0) continue;
    meters_[i] = model_->meters[i].make(model_->clock.frames() + 1, selection_->gauges(i));
    watching_.push_back(meters_[i].get());
  }
}

[[gnu::noinline]] void Pass::observe_due(State& row) {
  for (; served_ < single_row_.size(); ++served_) {
    next_due_ = single_row_[served_].only_row().value_or(kNever);
    if (next_due_ != row.moment.frame) return;
    single_row_[served_].observe(row);
  }
}

void Pass::write_results(State& last_row) {
  const auto& measures = model_->system<Measures>();
  for (Accumulator& accumulator : every_row_) accumulator.write_result(last_row);
  for (Accumulator& accumulator : single_row_) accumulator.write_result(last_row);
  for (const Measures::BuiltIn& measure : measures.built_in) {
    if (measure.source != nullptr && number_ == 1 && selection_->needs(measure.slot))
      last_row[measure.slot] = measure.source->read(*meters_[measure.meter]);
  }
  compute_measures(measures, *selection_, number_, last_row);
}

}  // namespace feelbench
