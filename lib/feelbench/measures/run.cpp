#include "feelbench/measures/run.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/measures/pass.hpp"

namespace feelbench {
namespace {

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

std::string unit_in(const Model& model, std::string_view written) {
  std::string unit(written);
  constexpr std::string_view kLength = "length";
  if (unit.starts_with(kLength)) unit.replace(0, kLength.size(), model.unit());
  return unit;
}

RunResult collect(const Model& model, const Selection& selection, State& state) {
  const auto finite = [&](Slot slot) { return std::isfinite(state[slot]) ? state[slot] : kNull; };
  const Measures& measures = model.system<Measures>();
  RunResult result;
  result.frames = state.moment.frame;
  result.measures.reserve(measures.measures.size() + measures.built_in.size());
  for (const Measures::Formula& measure : measures.measures) {
    if (selection.reports(measure.name.text))
      result.measures.push_back({measure.name.text, finite(measure.result)});
  }
  for (const Measures::BuiltIn& measure : measures.built_in) {
    if (!measure.hidden && selection.needs(measure.slot) && selection.reports(measure.name))
      result.measures.push_back(
          {measure.name, finite(measure.slot), unit_in(model, measure.unit), true});
  }
  if (!selection.checks_expectations()) return result;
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

/// How the rows of a run are made, as often as its measures need them.
struct Playback {
  const Setup& setup;
  std::int64_t last_frame;
  const std::function<void(State&)>& before_step;
  const std::vector<Observer*>& observers;

  /// Takes `state` from row 0 to the last row.
  [[gnu::flatten]] void play(Pass& pass, State& state) const {
    const Model& model = *setup.model;
    if (observers.empty() && !before_step) {
      pass.observe(state);
      for (std::int64_t left = last_frame - state.moment.frame; left > 0; --left) {
        step(model, state);
        pass.observe(state);
      }
      return;
    }
    for (;; step(model, state)) {
      pass.observe(state);
      for (Observer* observer : observers) observer->observe(state);
      if (state.moment.frame >= last_frame) return;
      if (before_step) before_step(state);
    }
  }

  /// Writes the first pass's results into the last row, and then plays each later pass.
  void finish(Pass& first, State& state) const {
    first.write_results(state);
    const Selection& selection = first.selection();
    int passes = 1;
    for (const Aggregate& aggregate : setup.model->system<Measures>().aggregates) {
      if (selection.needs(aggregate.result.slots[0])) passes = std::max(passes, aggregate.pass);
    }
    for (int number = 2; number <= passes; ++number) {
      state = restart(setup, state);
      Pass pass(*setup.model, number, state, selection);
      play(pass, state);
      pass.write_results(state);
    }
  }
};

bool reaches_goal(const Setup& setup, const Window& window, std::int64_t shift,
                  const std::vector<Observer*>& observers) {
  const MovedPress moved = window.moved(shift);
  const std::function<void(State&)> move_press = [&](State& state) { moved.apply(state); };
  const Playback trial{setup, setup.model->clock.frames(), move_press, observers};
  State state = setup.start;
  const Selection selection(*setup.model, window.goal_uses);
  Pass first(*setup.model, 1, state, selection);
  trial.play(first, state);
  trial.finish(first, state);
  window.goal.program.run_with_nulls(state);
  return std::abs(state[window.goal.result]) > 0;
}

/// Works out the measures that take trials of their own, and puts them into `last_row`.
void run_trials(const Setup& setup, const Selection& selection,
                const std::vector<Observer*>& observers, State& last_row) {
  const Model& model = *setup.model;
  const auto& measures = model.system<Measures>();
  if (measures.windows.empty()) return;
  State start = setup.start;
  for (const Window& window : measures.windows) {
    if (std::ranges::none_of(window.outputs,
                             [&](const auto& output) { return selection.needs(output.second); }))
      continue;
    window.measure(setup, start, [&](std::int64_t shift) {
      if (!setup.play_again) return reaches_goal(setup, window, shift, observers);
      const auto move_press = [&](State& state) { window.moved(shift).apply(state); };
      const std::optional<Setup> played = setup.play_again({move_press, model.clock.frames()});
      return played && reaches_goal(*played, window.in(*played->model), shift, observers);
    });
  }
  for (const Measures::BuiltIn& measure : measures.built_in)
    last_row[measure.slot] = start[measure.slot];
}

RunResult run_selected(const Setup& setup, const std::vector<Observer*>& observers,
                       const Selection& selection) {
  const auto is_needed = [&](Slot slot) { return selection.needs(slot); };
  if (setup.add_profile &&
      std::ranges::any_of(setup.model->system<Measures>().profiled_slots, is_needed))
    return run_selected(setup.with_profile(), observers, selection);
  State state = setup.start;
  Pass first(*setup.model, 1, state, selection);
  Playback{setup, setup.model->clock.frames(), {}, observers}.play(first, state);
  return conclude(setup, first, std::move(state), {}, of_every_pass(observers));
}

}  // namespace

Setup Setup::with_profile() const {
  Setup profiled{model, start};
  if (add_profile) add_profile(profiled.start);
  return profiled;
}

RunResult run(const Setup& setup, const std::vector<Observer*>& observers) {
  return run_selected(setup, observers, {});
}

RunResult run(const Setup& setup, const std::vector<Observer*>& observers, const Wanted& wanted) {
  return run_selected(setup, observers, {*setup.model, wanted});
}

RunResult conclude(const Setup& setup, Pass& first, State last_row,
                   const std::function<void(State&)>& before_step,
                   const std::vector<Observer*>& observers) {
  run_trials(setup, first.selection(), observers, last_row);
  Playback{setup, last_row.moment.frame, before_step, observers}.finish(first, last_row);
  return collect(*setup.model, first.selection(), last_row);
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
