#include "commands.hpp"

#include <algorithm>

#include "feelbench/base/error.hpp"

namespace feelbench::cli {

std::vector<Command> native_commands() {
  return {run_command(),     check_command(), diff_command(),   sweep_command(), reach_command(),
          export_command(),  audit_command(), window_command(), level_command(), path_command(),
          machine_command(), new_command(),   schema_command()};
}

std::vector<std::pair<std::string, std::string>> python_commands() {
  return {
      {"tune", "Find the parameters that give the measures you want."},
      {"fit", "Find the parameters that reproduce a recording of a real game."},
      {"sensitivity", "Show which parameters move which measure."},
      {"plot", "Draw a run as a PNG or SVG picture."},
      {"report", "Write one HTML page with measures, plots and a replay."},
      {"studio", "Tune, play and edit a scenario in the browser."},
  };
}

void check_command_name(const std::string& word) {
  std::vector<std::string> names;
  for (const Command& command : native_commands()) names.push_back(command.name);
  for (const auto& command : python_commands()) names.push_back(command.first);
  if (!word.starts_with('-') && std::find(names.begin(), names.end(), word) == names.end()) {
    fail({}, "unknown command '{}'{}", word, suggest(word, names));
  }
}

}  // namespace feelbench::cli
