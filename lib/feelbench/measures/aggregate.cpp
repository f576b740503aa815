#include "feelbench/measures/aggregate.hpp"

#include <algorithm>

#include "feelbench/kernel/clock.hpp"

namespace feelbench {

void Aggregate::check_argument(double given) const {
  if (kind == Kind::percentile && (given < 0 || given > 100))
    fail(place, "percentile takes a percent from 0 to 100, but is given {}", given);
  if (kind == Kind::at && given < 0)
    fail(place, "at takes the seconds since the start of the run, but is given {}", given);
}

Accumulator::Accumulator(const Aggregate& aggregate, const Clock& clock, State& start)
    : aggregate_(&aggregate) {
  aggregate.argument.program.run_with_nulls(start);
  argument_ = start[aggregate.argument.result];
  met_null_ = std::isnan(argument_);
  // A time that is worked out may fall outside the run, and then it never happens.
  if (aggregate.kind != Aggregate::Kind::at) aggregate.check_argument(argument_);
  if (aggregate.kind == Aggregate::Kind::final) only_row_ = kNever;
  if (aggregate.kind == Aggregate::Kind::at)
    only_row_ = argument_ >= 0 ? clock.frame_at(to_ticks(argument_)) : kNever;
  if (!aggregate.condition && aggregate.sample.empty()) {
    if (aggregate.kind == Aggregate::Kind::highest) plain_extreme_ = 1;
    if (aggregate.kind == Aggregate::Kind::lowest) plain_extreme_ = -1;
  }
  reserve(clock);
}

void Accumulator::reserve(const Clock& clock) {
  if (aggregate_->kind != Aggregate::Kind::percentile) return;
  capacity_ = static_cast<std::size_t>(clock.frames()) + 1;
  series_.reserve(capacity_);
}

void Accumulator::observe(State& state) {
  const Aggregate& aggregate = *aggregate_;
  // The commonest, such as highest(hero.pos.y), changes on few rows.
  if (plain_extreme_ != 0 && (state[aggregate.value.slots[0]] - value_.x) * plain_extreme_ <= 0)
    return;
  take(state);
}

[[gnu::noinline]] void Accumulator::take(State& state) {
  using Kind = Aggregate::Kind;
  const Aggregate& aggregate = *aggregate_;
  if (aggregate.condition) {
    aggregate.condition->program.run_with_nulls(state);
    if (!(std::abs(state[aggregate.condition->result]) > 0)) return;
  }
  aggregate.sample.run_with_nulls(state);
  const double x = state[aggregate.value.slots[0]];
  if (std::isnan(x)) met_null_ = true;
  switch (aggregate.kind) {
    case Kind::highest:
      if (!(x <= value_.x)) value_.x = x;
      break;
    case Kind::lowest:
      if (!(x >= value_.x)) value_.x = x;
      break;
    case Kind::mean:
    case Kind::rms:
      sum_ += aggregate.kind == Kind::mean ? x : x * x;
      ++count_;
      break;
    case Kind::percentile:
      // Only a simulation that is stepped past its clock runs out of room.
      if (series_.size() == capacity_) met_null_ = true;
      if (!met_null_) series_.push_back(x);
      break;
    case Kind::final:
    case Kind::at:
      value_ = aggregate.value.read(state);
      break;
    case Kind::first:
    case Kind::last:
      if (x != 0 && (aggregate.kind == Kind::last || std::isnan(value_.x)))
        value_.x = state[kTimeSlot];
      break;
    case Kind::duration:
      if (x != 0) count_ += state.moment.now - state.moment.before;
      break;
    case Kind::count:
      if (x != 0 && !held_) ++count_;
      held_ = x != 0;
  }
}

void Accumulator::write_result(State& last_row) {
  using Kind = Aggregate::Kind;
  const Kind kind = aggregate_->kind;
  if (kind == Kind::final) {
    met_null_ = false;
    observe(last_row);
  }
  const auto count = static_cast<double>(count_);
  if (kind == Kind::mean && count_ > 0) value_.x = sum_ / count;
  if (kind == Kind::rms && count_ > 0) value_.x = std::sqrt(sum_ / count);
  if (kind == Kind::duration) value_.x = to_seconds(count_);
  if (kind == Kind::count) value_.x = count;
  if (kind == Kind::percentile && !series_.empty() && !met_null_) {
    const auto size = static_cast<double>(series_.size());
    const auto rank =
        series_.begin() + static_cast<std::ptrdiff_t>(std::min(argument_ * size / 100, size - 1));
    std::nth_element(series_.begin(), rank, series_.end());
    value_.x = *rank;
  }
  for (int i = 0; i < aggregate_->result.size; ++i)
    last_row[aggregate_->result.slots[i]] = met_null_ ? kNull : value_[i];
}

}  // namespace feelbench
