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

/// The arguments of every command that runs one scenario: its path, `--set`, `--scene`, `--node`
/// and `--json`.
struct ScenarioArguments {
  /// Call it before adding any other positional argument.
  void add_to(CLI::App& command);
  /// The scenario with every `--set` written in. Its warnings go to standard error.
  [[nodiscard]] LoadedScenario load() const;

  std::string scenario;
  std::vector<std::string> assignments;
  std::string scene;
  std::string node;
  bool json = false;
  bool force = false;  ///< For a command that writes a file, and adds the flag.
};

}  // namespace feelbench::cli
