#pragma once

#include <string>
#include <vector>

namespace feelbench::cli {

/// Replaces this process with `python -m feelbench`, given the same arguments.
[[noreturn]] void hand_to_python(const std::vector<std::string>& words);
/// As a child process, whose output goes to standard error. Returns whether it succeeded.
bool call_python(const std::vector<std::string>& words);

}  // namespace feelbench::cli
