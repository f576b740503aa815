#include "commands.hpp"

#include <algorithm>

#include "feelbench/core/error.hpp"

namespace feelbench::cli {

// Each is defined in the file of its name.
Command run_command();
Command check_command();
Command diff_command();
Command sweep_command();
Command reach_command();
Command export_command();
Command audit_command();
Command window_command();
Command schema_command();
Command level_command();
Command path_command();
Command machine_command();
Command new_command();

std::vector<Command> native_commands() {
  std::vector<Command> commands;
  commands.push_back(run_command());
  commands.push_back(check_command());
  commands.push_back(diff_command());
  commands.push_back(sweep_command());
  commands.push_back(reach_command());
  commands.push_back(export_command());
  commands.push_back(audit_command());
  commands.push_back(window_command());
  commands.push_back(level_command());
  commands.push_back(path_command());
  commands.push_back(machine_command());
  commands.push_back(new_command());
  commands.push_back(schema_command());
  return commands;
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
