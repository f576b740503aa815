#include "scenario_options.hpp"

#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/idle_changes.hpp"
#include "output.hpp"

namespace feelbench::cli {

void ScenarioArguments::add_to(CLI::App& command) {
  command.add_option("scenario", scenario, "A scenario file, or a game's folder.")->required();
  command.add_option("--set", assignments,
                     "NAME=VALUE: change a parameter, or the setting at a path such as clock.hz.");
  command.add_option("--scene", scene, "The game's scene to play, if not its main one.");
  command.add_option("--node", node, "The player's path in that scene, if it is not obvious.");
  add_json_flag(command, json);
}

LoadedScenario ScenarioArguments::load() const {
  std::vector<Override> overrides;
  if (!scene.empty()) overrides.push_back({"game.scene", scene});
  if (!node.empty()) overrides.push_back({"game.node", node});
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
