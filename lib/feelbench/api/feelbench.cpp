#include "feelbench/api/feelbench.hpp"

#include <algorithm>

#include "feelbench/api/results.hpp"
#include "feelbench/api/services.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/spec.hpp"
#include "feelbench/trace/trace_hash.hpp"

namespace feelbench {

struct Scenario::Parts {
  static std::shared_ptr<const Parts> bind(const Spec& spec, std::vector<Override> overrides = {}) {
    Setup setup = spec.bind(overrides);
    return std::make_shared<const Parts>(Parts{spec, std::move(overrides), std::move(setup)});
  }

  Spec spec;
  std::vector<Override> overrides;
  Setup setup;
};

Scenario::Scenario(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}

Scenario Scenario::load(const std::string& path) {
  install_services();
  return Scenario(Parts::bind(Spec::load(path)));
}

Scenario Scenario::parse(std::string_view json, const std::string& name) {
  install_services();
  return Scenario(Parts::bind(Spec::from_json(Json::parse(json, name), name)));
}

void Scenario::set(const std::string& name, double value) {
  if (!std::isfinite(value)) fail({}, "{} must be finite, but is {}", name, value);
  std::vector<Override> overrides = parts_->overrides;
  const auto earlier = std::find_if(overrides.begin(), overrides.end(),
                                    [&](const Override& change) { return change.name == name; });
  // A parameter keeps its place, and so its model. Paths can overlap, so the latest must come last.
  const auto is_path = [](const Override& change) {
    return change.name.find('.') != std::string::npos;
  };
  if (earlier != overrides.end() && std::none_of(earlier, overrides.end(), is_path)) {
    earlier->value = value;
  } else {
    if (earlier != overrides.end()) overrides.erase(earlier);
    overrides.push_back({name, value});
  }
  parts_ = Parts::bind(parts_->spec, std::move(overrides));
}

Outcome Scenario::run() const {
  TraceHash hash(parts_->setup.model->layout);
  RowCallback observer([&](const State& state) { hash.add_row(state); });
  Outcome outcome = outcome_of(feelbench::run(parts_->setup, {&observer}));
  outcome.hash = hash.text();
  return outcome;
}

Simulation::Simulation(const Scenario& scenario)
    : Simulation(scenario.parts_->spec, scenario.parts_->overrides) {}

Outcome outcome_of(const RunResult& result) {
  Outcome outcome{result.frames, {}, {}, {}};
  for (const MeasureResult& measure : result.measures) {
    outcome.measures[measure.name] =
        std::isnan(measure.value) ? std::nullopt : std::optional(measure.value);
  }
  for (const ExpectResult& expectation : result.expect)
    outcome.expect.push_back({expectation.text, expectation.passed, expectation.detail});
  return outcome;
}

}  // namespace feelbench
