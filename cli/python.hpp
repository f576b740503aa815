#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/settings/json.hpp"

namespace feelbench::cli {

struct PythonCommand {
  std::string_view name;
  std::string_view summary;
};

/// The modules of python/feelbench/commands, which declare their own options.
inline constexpr std::array kPythonCommands{
#include "python_commands.inc"
};

/// Has the Python package take over from this process. `words` begins with the command's name.
[[noreturn]] void hand_to_python(const std::vector<std::string>& words);
/// As a child process, whose output goes to standard error. Returns whether it succeeded.
bool call_python(const std::vector<std::string>& words);

/// Has `plot` draw what a command found. Returns whether it succeeded.
bool draw_picture(const Json& found, const std::string& picture);
/// For CLI11's `check`: what is wrong with the name, if anything.
std::string check_picture_name(const std::string& name);

/// A `TwinMaker`.
void make_twin(const Json& scenario, const std::string& file);

}  // namespace feelbench::cli
