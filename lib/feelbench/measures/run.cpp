#include "feelbench/measures/run.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/measures.hpp"

namespace feelbench {
namespace {

/// Computes the measures that wait for this pass. Those of pass 0 depend on parameters alone.
void compute_measures(const Measures& measures, int pass, State& state) {
  for (const std::size_t index : measures.order) {
    if (measures.measures[index].pass == pass)
      measures.measures[index].program.run_with_nulls(state);
  }
}

/// One pass over the run, and all that accumulates during it.
class Pass {
 public:
  /// `state` holds row 0, with the results of earlier passes.
  Pass(const Model& model, int number, State& state)
      : model_(model), number_(number), state_(state) {
    for (const Aggregate& aggregate : model.system<Measures>().aggregates) {
      if (aggregate.pass != number) continue;
      Accumulator accumulator(aggregate, model.clock, state);
      (accumulator.only_row() ? single_row_ : every_row_).push_back(std::move(accumulator));
    }
    std::stable_sort(
        single_row_.begin(), single_row_.end(),
        [](const Accumulator& a, const Accumulator& b) { return a.only_row() < b.only_row(); });
    if (number > 1) return;
    for (const MeterSpec& spec : model.meters)
      meters_.push_back(spec.make(model.clock.frames() + 1));
  }

  void run(const std::vector<Observer*>& observers, const MovedPress* moved) {
    auto due = single_row_.begin();
    for (const std::int64_t last = model_.clock.frames();; step(model_, state_)) {
      for (const auto& meter : meters_) meter->observe(state_);
      for (Accumulator& accumulator : every_row_) accumulator.observe(state_);
      while (due != single_row_.end() && due->only_row() == state_.moment.frame)
        (due++)->observe(state_);
      for (Observer* observer : observers) observer->observe(state_);
      if (state_.moment.frame >= last) break;
      if (moved != nullptr) moved->apply(state_);
    }
    write_results();
  }

 private:
  void write_results() {
    const Measures& measures = model_.system<Measures>();
    for (Accumulator& accumulator : every_row_) accumulator.write_result(state_);
    for (Accumulator& accumulator : single_row_) accumulator.write_result(state_);
    auto built_in = measures.built_in.begin();
    for (std::size_t i = 0; i < meters_.size(); ++i) {
      std::vector<double> values(model_.meters[i].measures.size(), kNull);
      meters_[i]->report(values);
      for (const double value : values) state_[(built_in++)->slot] = value;
    }
    compute_measures(measures, number_, state_);
  }

  const Model& model_;
  int number_;
  State& state_;
  std::vector<std::unique_ptr<Meter>> meters_;
  std::vector<Accumulator> every_row_;
  std::vector<Accumulator> single_row_;
};

/// Row 0 again, keeping the results that `finished` holds.
State restart(const Setup& setup, const State& finished) {
  const Measures& measures = setup.model->system<Measures>();
  State state = setup.start;
  for (const Measures::Formula& measure : measures.measures)
    state[measure.result] = finished[measure.result];
  for (const Measures::BuiltIn& measure : measures.built_in)
    state[measure.slot] = finished[measure.slot];
  for (const Aggregate& aggregate : measures.aggregates) {
    for (const Slot slot : aggregate.result.slots) state[slot] = finished[slot];
  }
  return state;
}

std::string describe_parts(const Measures::Formula& formula, const State& state) {
  std::vector<std::string> parts;
  for (const Measures::Part& part : formula.parts) {
    std::vector<std::string> numbers;
    for (int i = 0; i < part.value.size; ++i) {
      const double number = state[part.value.slots[i]];
      numbers.push_back(std::isnan(number) ? "null" : fmt::format("{:.9g}", number));
    }
    const std::string text = fmt::format(
        "{} is {}", part.text, part.value.size == 1 ? numbers[0] : "[" + join(numbers, ", ") + "]");
    if (std::find(parts.begin(), parts.end(), text) == parts.end()) parts.push_back(text);
  }
  return join(parts, ", ");
}

std::string unit_in(const Model& model, std::string unit) {
  constexpr std::string_view kLength = "length";
  if (unit.starts_with(kLength)) unit.replace(0, kLength.size(), model.unit());
  return unit;
}

RunResult collect(const Model& model, State& state) {
  const auto finite = [&](Slot slot) { return std::isfinite(state[slot]) ? state[slot] : kNull; };
  const Measures& measures = model.system<Measures>();
  RunResult result;
  result.frames = model.clock.frames();
  result.measures.reserve(measures.measures.size() + measures.built_in.size());
  for (const Measures::Formula& measure : measures.measures)
    result.measures.push_back({measure.name.text, finite(measure.result)});
  for (const Measures::BuiltIn& measure : measures.built_in) {
    if (!measure.hidden)
      result.measures.push_back(
          {measure.name, finite(measure.slot), unit_in(model, measure.unit), true});
  }
  for (const Measures::Formula& expectation : measures.expectations) {
    expectation.program.run_with_nulls(state);
    const bool passed = std::abs(state[expectation.result]) > 0;
    result.expect.push_back(
        {expectation.text.text, passed, passed ? "" : describe_parts(expectation, state)});
  }
  return result;
}

std::vector<Observer*> of_every_pass(std::vector<Observer*> observers) {
  std::erase_if(observers, [](const Observer* observer) { return !observer->sees_every_pass(); });
  return observers;
}

/// Takes `state` from row 0 to the end of the last pass.
void run_passes(const Setup& setup, State& state, const std::vector<Observer*>& observers,
                const MovedPress* moved) {
  const Model& model = *setup.model;
  compute_measures(model.system<Measures>(), 0, state);
  Pass(model, 1, state).run(observers, moved);
  for (int pass = 2; pass <= model.system<Measures>().passes; ++pass) {
    state = restart(setup, state);
    Pass(model, pass, state).run(of_every_pass(observers), moved);
  }
}

}  // namespace

RunResult run(const Setup& setup, const std::vector<Observer*>& observers) {
  const Model& model = *setup.model;
  State state = setup.start;
  for (const Window& window : model.system<Measures>().windows) {
    window.measure(model, state, [&](const MovedPress& moved) {
      State trial = setup.start;
      run_passes(setup, trial, of_every_pass(observers), &moved);
      window.goal.program.run_with_nulls(trial);
      return std::abs(trial[window.goal.result]) > 0;
    });
  }
  run_passes(setup, state, observers, nullptr);
  return collect(model, state);
}

double RunResult::measure(std::string_view name) const {
  for (const MeasureResult& result : measures) {
    if (result.name == name) return result.value;
  }
  std::vector<std::string> known;
  known.reserve(measures.size());
  for (const MeasureResult& result : measures) known.push_back(result.name);
  fail({}, "there is no measure '{}'{}", name, suggest(name, known));
}

bool RunResult::passed() const {
  return std::all_of(expect.begin(), expect.end(),
                     [](const ExpectResult& result) { return result.passed; });
}

Json RunResult::to_json() const {
  Json values = Json::object();
  for (const MeasureResult& result : measures)
    values.members().push_back({result.name, result.value});
  Json checks = Json::list();
  for (const ExpectResult& result : expect) {
    Json& check = checks.push(Json::object({{"text", result.text}, {"passed", result.passed}}));
    if (!result.detail.empty()) check["detail"] = result.detail;
  }
  return Json::object({{"frames", frames}, {"measures", values}, {"expect", checks}});
}

}  // namespace feelbench
