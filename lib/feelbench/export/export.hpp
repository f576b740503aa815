#pragma once

#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

struct ExportSettings {
  std::string format;  ///< "godot", "csharp", "cpp" or "json".
  double scale = 1;    ///< The engine's units in one of the scenario's.
  /// "up" or "down". If empty, down for Godot in 2D, as Godot has it, and otherwise up.
  std::string y{};
  /// With y down, the parameters that change sign, in place of those that the scripts show to.
  std::vector<std::string> negate{};
  std::string actor{};        ///< Whose parameters to write, by the names that its lines use.
  std::string name = "Feel";  ///< Of the class or namespace.
  bool force = false;         ///< Whether to replace a file that feelbench did not write.
};

struct Exported {
  std::string text;
  std::vector<std::string> warnings;
};

/// A scenario's parameters and settings as constants for an engine. They are written to `path`
/// unless that is empty, and its extension stands in for a missing format.
Exported export_parameters(const Spec& spec, const std::string& path, ExportSettings settings);

}  // namespace feelbench
