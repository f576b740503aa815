#include <filesystem>

#include "command.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/scenario/presets.hpp"
#include "feelbench/scenario/starter.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

struct NewOptions {
  std::string preset;
  std::string out;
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

int write_starter(const NewOptions& options) {
  if (options.preset.empty()) {
    if (options.expand || !options.out.empty())
      fail({}, "name a preset; `feelbench new` lists them");
    list_presets();
    return kSuccess;
  }
  const std::string text = starter_scenario(options.preset, options.expand);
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
  command.add_flag("--expand", options->expand, "Include the preset's machine, to edit.");
  command.add_option("--out", options->out, "Write this file, in place of standard output.");
  command.add_flag("--force", options->force, "Replace the file if it exists.");
}

}  // namespace feelbench::cli
