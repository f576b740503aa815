#include "feelbench/api/feelbench.hpp"

#include <algorithm>

#include "feelbench/api/services.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/step.hpp"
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
  const RunResult result = feelbench::run(parts_->setup, {&observer});
  Outcome outcome{result.frames, hash.text(), {}, {}};
  for (const MeasureResult& measure : result.measures) {
    outcome.measures[measure.name] =
        std::isnan(measure.value) ? std::nullopt : std::optional(measure.value);
  }
  for (const ExpectResult& expectation : result.expect)
    outcome.expect.push_back({expectation.text, expectation.passed});
  return outcome;
}

struct Simulation::Parts {
  std::shared_ptr<const Model> model;
  std::shared_ptr<const std::vector<Column>> columns;
  State state;
};

Simulation::Simulation(const Scenario& scenario) {
  const Setup& setup = scenario.parts_->setup;
  refuse_game(*setup.model, "stepping frame by frame");
  auto columns = std::make_shared<const std::vector<Column>>(all_columns(setup.model->layout));
  parts_ = std::make_unique<Parts>(Parts{setup.model, std::move(columns), setup.start});
}

Simulation::Simulation(const Simulation& other) : parts_(std::make_unique<Parts>(*other.parts_)) {}

Simulation& Simulation::operator=(const Simulation& other) {
  if (this != &other) *parts_ = *other.parts_;
  return *this;
}

Simulation::~Simulation() = default;

void Simulation::step() { feelbench::step(*parts_->model, parts_->state); }

std::int64_t Simulation::frame() const { return parts_->state.moment.frame; }

bool Simulation::finished() const { return frame() >= parts_->model->clock.frames(); }

void Simulation::set_input(std::string_view actor, std::string_view name, double x, double y) {
  hold_input(find_input(*parts_->model, actor, name), {x, y}, parts_->state);
}

std::vector<std::string> Simulation::channels() const {
  return column_names(trace_columns(parts_->model->layout));
}

Simulation::Channel Simulation::channel(std::string_view name) const {
  const Column& column = find_column(*parts_->columns, name);
  if (column.is_text()) fail({}, "'{}' is text: use read_text", name);
  return {column.slot};
}

double Simulation::read(Channel channel) const { return parts_->state.slots.at(channel.index); }

std::string Simulation::read_text(std::string_view name) const {
  const Column& column = find_column(*parts_->columns, name);
  if (!column.is_text()) fail({}, "'{}' is a number: use read", name);
  std::string text;
  column.channel->text(parts_->state, text);
  return text;
}

}  // namespace feelbench
