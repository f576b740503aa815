#pragma once

#include <string>
#include <vector>

#include "command.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench::cli {

struct LoadedScenario {
  Spec spec;
  Setup setup;
};

/// The arguments of every command that runs one scenario: its path, `--set` and `--json`.
struct ScenarioArguments {
  /// Those three options, followed by the command's own.
  std::vector<Option> options(std::vector<Option> own = {});
  /// The scenario with every `--set` written in. Its warnings go to standard error.
  [[nodiscard]] LoadedScenario load() const;

  std::string scenario;
  std::vector<std::string> assignments;
  bool json = false;
};

}  // namespace feelbench::cli
