#include "feelbench/export/export.hpp"

#include "output.hpp"
#include "scenario_options.hpp"

namespace feelbench::cli {
namespace {

struct ExportArguments {
  ScenarioArguments scenario;
  ExportSettings settings;
  std::string out;
};

int export_scenario(const ExportArguments& arguments) {
  ExportSettings settings = arguments.settings;
  if (arguments.scenario.json && arguments.out.empty()) {
    if (settings.format.empty()) settings.format = "json";
    if (settings.format != "json")
      fail({}, "with --json, --format {} needs --out", settings.format);
  }
  const Exported exported =
      export_parameters(arguments.scenario.load().spec, arguments.out, settings);
  for (const std::string& warning : exported.warnings) warn(warning);
  if (arguments.out.empty()) {
    print(exported.text);
  } else if (arguments.scenario.json) {
    print_json(Json::object({{"out", arguments.out}}));
  }
  return kSuccess;
}

}  // namespace

void add_export_command(CLI::App& program) {
  const auto arguments = std::make_shared<ExportArguments>();
  ExportSettings& settings = arguments->settings;
  CLI::App& command = add_command(
      program, "export", "Write the tuned values, or the whole controller, as code for an engine.",
      "feelbench export scenarios/jump.json --scale 32 --out feel.gd",
      [arguments] { return export_scenario(*arguments); });
  arguments->scenario.add_to(command);
  command.add_option("--out", arguments->out,
                     "A .gd, .cs, .h, .hpp or .json file; else standard output.");
  command.add_option("--format", settings.format,
                     "godot, csharp, cpp or json; by default from --out.");
  command.add_option("--scale", settings.scale, "The engine's units in one of the scenario's.");
  command.add_option("--y", settings.y,
                     "up or down, in the engine; down by default for Godot in 2D.");
  command.add_option(
      "--negate", settings.negate,
      "With y down, a parameter that changes sign, or none; by default those that the "
      "scripts only use upwards.");
  command.add_option("--actor", settings.actor, "Leave out the other actors' values.");
  command.add_option("--name", settings.name, "The class or namespace; Feel by default.");
  // main.cpp hands a command line with this flag to Python.
  command.add_flag("--controller")
      ->description(
          "Write the whole controller, for Godot 4 or Unity. Add --help for its options.");
  add_force_flag(command, settings.force);
}

}  // namespace feelbench::cli
