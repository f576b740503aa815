#include <algorithm>
#include <filesystem>

#include "command.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/scenario/presets.hpp"
#include "feelbench/scenario/starter.hpp"
#include "feelbench/world/levels/level_world.hpp"
#include "level_options.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

struct NewOptions {
  std::string preset;
  std::string out;
  std::string level_file;
  LevelOptions level;
  bool expand = false;
  bool force = false;
};

void list_presets() {
  std::vector<std::vector<std::string>> rows;
  for (const Preset& preset : presets()) {
    const std::string name(preset.name);
    rows.push_back({name, Json::parse(preset.text, name).at("description").text()});
  }
  print_table(rows);
}

/// A scenario names its level from its own folder.
std::string path_from_output(const NewOptions& options) {
  namespace fs = std::filesystem;
  const fs::path level = platform::to_path(options.level_file);
  const fs::path out = platform::to_path(options.out);
  std::error_code error;
  const fs::path path = options.out.empty()
                            ? level
                            : fs::proximate(level, fs::absolute(out, error).parent_path(), error);
  std::string text = platform::to_text(error ? level : path);
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

std::string level_starter(const NewOptions& options) {
  try {
    return level_starter_scenario(options.preset, options.expand, options.level_file,
                                  options.level.as_setting(path_from_output(options)));
  } catch (const levels::UnclearLevel& unclear) {
    fail(Place::in(options.level_file), "{}. {}", unclear.what(), kLevelOptionsHint);
  }
}

int write_starter(const NewOptions& options) {
  if (options.preset.empty() && options.level_file.empty()) {
    if (options.expand || !options.out.empty())
      fail({}, "name a preset; `feelbench new` lists them");
    list_presets();
    return kSuccess;
  }
  const std::string text = options.level_file.empty()
                               ? starter_scenario(options.preset, options.expand)
                               : level_starter(options);
  std::error_code absent;
  if (options.out.empty()) {
    print(text);
  } else if (!options.force && std::filesystem::is_regular_file(options.out, absent) &&
             std::filesystem::file_size(options.out, absent) > 0) {
    fail({}, "{} exists already; add --force to replace it", options.out);
  } else {
    write_text(options.out, text);
  }
  return kSuccess;
}

}  // namespace

void add_new_command(CLI::App& program) {
  const auto options = std::make_shared<NewOptions>();
  CLI::App& command = add_command(
      program, "new", "Write a scenario to start from, or list the presets.",
      "feelbench new platformer --out jump.json", [options] { return write_starter(*options); });
  command.add_option("preset", options->preset, "The preset that its character uses.");
  CLI::Option* level = command.add_option("--level", options->level_file,
                                          "Start in this Tiled, LDtk, glTF, GLB or OBJ file.");
  for (CLI::Option* option : options->level.add_to(command)) option->needs(level);
  command.add_flag("--expand", options->expand, "Include the preset's machine, to edit.");
  command.add_option("--out", options->out, "Write this file, in place of standard output.");
  command.add_flag("--force", options->force, "Replace the file if it exists.");
}

}  // namespace feelbench::cli
