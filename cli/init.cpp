#include <filesystem>
#include <memory>
#include <mutex>

#include "command.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/base/output_file.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/check/check.hpp"
#include "feelbench/game/progress.hpp"
#include "feelbench/profile/guards.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

struct InitArguments {
  std::string project;
  std::string out;
  std::string scene;
  std::string node;
  std::int64_t threads = 0;
  bool force = false;
  bool json = false;
};

std::string path_in(const std::filesystem::path& folder, const std::string& name) {
  return platform::to_text(folder / platform::to_path(name));
}

/// Any scenario there may be an earlier guard that somebody has edited, or a golden run to keep.
void check_is_unused(const std::filesystem::path& folder) {
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    const std::string path = platform::to_text(entry.path());
    if (extension_of(path) != ".json" && !path.ends_with(kGoldenTrace) &&
        !path.ends_with(kGoldenMeasures))
      continue;
    fail({},
         "{} has scenarios already; `check --update` accepts a new feel, and --force writes over "
         "those of the same names",
         platform::to_text(folder));
  }
}

Guards guards_of(const Spec& spec, int threads) {
  feelbench::Progress progress("trying the game's parameters");
  std::mutex mutex;
  int runs = 0;
  return plan_guards(spec, threads, [&] {
    const std::lock_guard lock(mutex);
    progress.tick(fmt::format("{} runs", ++runs));
  });
}

/// Gives the scenarios' paths.
std::vector<std::string> write_guards(const Guards& guards, const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail({}, "cannot make the folder {}: {}", platform::to_text(folder), error.message());
  const std::filesystem::path game =
      std::filesystem::proximate(platform::to_path(guards.game.folder), folder);
  std::vector<FileText> files;
  std::vector<std::string> paths;
  for (const Guard& guard : guards.scenarios) {
    Json document = guard.document;
    document["game"][guards.game.engine] = platform::to_text(game);
    files.push_back(
        {paths.emplace_back(path_in(folder, guard.name + ".json")), document.dump(true) + "\n"});
  }
  // Godot would import each golden trace as a table of translations.
  if (guards.game.engine == "godot" && std::filesystem::is_empty(folder))
    files.push_back({path_in(folder, ".gdignore"), ""});
  write_files(files);

  Coverage coverage;
  const CheckOptions update{.update = true,
                            .check_goals = [](const Spec&) { return std::vector<std::string>{}; }};
  for (const std::string& path : paths) {
    const CheckResult result = check_target({path}, update, coverage);
    if (result.status != CheckResult::Status::updated)
      fail(Place::in(path), "its golden run cannot be written: {}", join(result.lines, "\n"));
  }
  return paths;
}

Json guards_to_json(const Guards& guards, const std::vector<std::string>& paths) {
  Json json = Json::object({{"scenarios", Json::list()},
                            {"scene", guards.game.scene},
                            {"node", guards.game.node},
                            {"params", Json::object()},
                            {"felt", Json::object()},
                            {"unfelt", Json::list()},
                            {"notes", Json::list()}});
  for (const GameParameter& parameter : guards.game.parameters) {
    if (!parameter.refusal.empty()) continue;
    const bool is_flag = parameter.type == GameParameter::Type::flag;
    json["params"][parameter.name] = is_flag ? Json(parameter.value != 0) : Json(parameter.value);
  }
  for (std::size_t i = 0; i < paths.size(); ++i) {
    json["scenarios"].push(paths[i]);
    for (const std::string& name : guards.scenarios[i].feels) json["felt"][name] = paths[i];
  }
  for (const std::string& name : guards.unfelt) json["unfelt"].push(name);
  for (const std::string& note : guards.notes) json["notes"].push(note);
  return json;
}

void print_guards(const Guards& guards, const std::vector<std::string>& paths) {
  print(fmt::format("The player is {} in {}.\n\n", guards.game.node, guards.game.scene));
  std::vector<std::vector<std::string>> rows;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Guard& guard = guards.scenarios[i];
    rows.push_back({paths[i], guard.feels.empty() ? guard.document.at("description").text()
                                                  : "Feels " + join(guard.feels, ", ") + "."});
  }
  print_table(rows);
  print("\n");
  if (!guards.unfelt.empty()) print(fmt::format("Not felt: {}.\n", join(guards.unfelt, ", ")));
  for (const std::string& note : guards.notes) print(note + "\n");
}

int init_project(const InitArguments& arguments) {
  if (!scenario_for_project(arguments.project))
    fail({}, "{} is no game's folder", arguments.project);
  std::vector<Override> overrides{{"clock.frames", 0}};
  if (!arguments.scene.empty()) overrides.push_back({"game.scene", arguments.scene});
  if (!arguments.node.empty()) overrides.push_back({"game.node", arguments.node});
  std::filesystem::path project = platform::to_path(arguments.project);
  if (!is_directory(project)) project = project.parent_path();
  const std::filesystem::path folder =
      arguments.out.empty() ? project / "feel" : platform::to_path(arguments.out);
  if (!arguments.force) check_is_unused(folder);

  const Guards guards =
      guards_of(Spec::load(arguments.project).with(overrides), static_cast<int>(arguments.threads));
  for (const std::string& warning : guards.game.warnings) warn(warning);
  const std::vector<std::string> paths = write_guards(guards, folder);
  if (arguments.json) {
    print_json(guards_to_json(guards, paths));
  } else {
    print_guards(guards, paths);
    print(fmt::format("`feelbench check` on the folder {} now fails if the feel changes.\n",
                      platform::to_text(folder)));
  }
  return kSuccess;
}

}  // namespace

void add_init_command(CLI::App& program) {
  const auto arguments = std::make_shared<InitArguments>();
  CLI::App& command = add_command(
      program, "init", "Write scenarios and golden runs that guard a game's feel as it is today.",
      "feelbench init examples/godot --out feel", [arguments] { return init_project(*arguments); });
  command.add_option("project", arguments->project, "A game's folder.")->required();
  command.add_option("--out", arguments->out,
                     "The folder to write; `feel` in the game's by default.");
  command.add_option("--scene", arguments->scene, "The game's scene to play, if not its main one.");
  command.add_option("--node", arguments->node,
                     "The player's path in that scene, if it is not obvious.");
  command.add_flag("--force", arguments->force, "Write into a folder that has scenarios already.");
  add_threads_option(command, arguments->threads);
  add_json_flag(command, arguments->json);
}

}  // namespace feelbench::cli
