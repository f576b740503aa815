#pragma once

#include <string>
#include <utility>
#include <vector>

#include "command.hpp"

namespace feelbench::cli {

/// In the order in which `--help` lists them.
std::vector<Command> native_commands();
/// The names and summaries of the commands that the Python package carries out.
std::vector<std::pair<std::string, std::string>> python_commands();
/// Fails, with the nearest name, if `word` is neither a flag nor a command.
void check_command_name(const std::string& word);

}  // namespace feelbench::cli
