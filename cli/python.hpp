#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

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

}  // namespace feelbench::cli
