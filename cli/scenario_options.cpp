#include "scenario_options.hpp"

#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/idle_changes.hpp"
#include "output.hpp"

namespace feelbench::cli {

void ScenarioArguments::add_to(CLI::App& command) {
  command.add_option("scenario", scenario, "A scenario file.")->required();
  command.add_option("--set", assignments,
                     "NAME=VALUE: change a parameter, or the setting at a path such as clock.hz.");
  add_json_flag(command, json);
}

LoadedScenario ScenarioArguments::load() const {
  std::vector<Override> overrides;
  overrides.reserve(assignments.size());
  for (const std::string& assignment : assignments)
    overrides.push_back(Override::parse(assignment));
  const Spec written = Spec::load(scenario);
  Spec spec = written.with(overrides);
  Setup setup = spec.bind();
  for (const IdleChange& idle : find_idle_changes(written, overrides)) warn(idle.message);
  for (const std::string& warning : setup.model->warnings) warn(warning);
  return {std::move(spec), std::move(setup)};
}

}  // namespace feelbench::cli
