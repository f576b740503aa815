#include <memory>

#include "feelbench/game/binding.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "feelbench/trace/trace_hash.hpp"
#include "feelbench/trace/trace_writer.hpp"
#include "output.hpp"
#include "results.hpp"
#include "scenario_options.hpp"

namespace feelbench::cli {
namespace {

struct RunArguments : ScenarioArguments {
  std::optional<std::string> out;
};

int run_scenario(const RunArguments& arguments) {
  const auto [spec, setup] = arguments.load();
  if (arguments.out) check_may_replace(*arguments.out, arguments.force, spec.files().get());
  const Model& model = *setup.model;
  std::optional<TraceHash> hash;
  std::optional<TraceWriter> writer;
  if (arguments.json) hash.emplace(model.layout);
  if (arguments.out) writer.emplace(*arguments.out, model.layout, model.trace);
  RowCallback observer([&](const State& state) {
    if (hash) hash->add_row(state);
    if (writer) writer->add_row(state);
  });
  const RunResult result = hash || writer ? run(setup, {&observer}) : run(setup);
  if (writer) writer->commit();

  const Game* game = game_of(model);
  const std::vector<std::string> inert =
      game != nullptr ? game->info().inert : std::vector<std::string>{};
  if (hash) {
    Json json = result.to_json();
    for (const std::string& each : inert) json["inert"].push(each);
    json["hash"] = hash->text();
    print_json(json);
  } else {
    print(fmt::format("{}: {} frames, {} s\n", arguments.scenario, result.frames,
                      brief(to_seconds(model.clock.time_of(result.frames)))));
    if (!inert.empty()) print(fmt::format("left inert: {}\n", list_some(inert)));
    print_results(result);
  }
  return result.passed() ? kSuccess : kFailure;
}

}  // namespace

void add_run_command(CLI::App& program) {
  const auto arguments = std::make_shared<RunArguments>();
  CLI::App& command =
      add_command(program, "run", "Run a scenario, and print its measures and expectations.",
                  "feelbench run scenarios/jump.json --set gravity=40 --out jump.csv",
                  [arguments] { return run_scenario(*arguments); });
  arguments->add_to(command);
  command.add_option("--out", arguments->out, "Write the trace: .csv or .jsonl.");
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
