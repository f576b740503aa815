#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace feelbench::cli {

inline constexpr int kSuccess = 0;
/// An expectation, comparison, target or search failed.
inline constexpr int kFailure = 1;
inline constexpr int kBadInput = 2;

/// A positional argument ("scenario") or a flag ("--out"), and the variable that receives it.
struct Option {
  std::string name;
  std::variant<bool*, std::string*, std::vector<std::string>*, double*, std::int64_t*,
               std::optional<double>*, std::optional<std::string>*>
      target;
  std::string help;
  bool required = false;
};

inline Option json_option(bool& json) { return {"--json", &json, "Print JSON."}; }
inline Option threads_option(std::int64_t& threads) {
  return {"--threads", &threads, "How many threads to use; every core by default."};
}

/// One subcommand. Only main.cpp includes CLI11, which is slow to compile.
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  /// Returns the exit status. It keeps the options' variables alive.
  std::function<int()> run;
};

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

}  // namespace feelbench::cli
