#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// A value as an engine takes it.
struct ExportedValue {
  std::string name;
  double value = 0;
  Place place{};
  std::string note{};
  /// Whether it is named after a setting, and so gives way to a parameter of the same name.
  bool is_setting = false;
  bool is_games = false;  ///< Then its name may be a path, or in capitals.
};

/// A file of constants in `format`: "godot", "csharp", "cpp" or "json". `container` names the class
/// or namespace. If it must be changed so that the file compiles, `warnings` says so.
std::string write_values(std::vector<ExportedValue> values, std::string_view format,
                         const std::string& heading, const std::string& container,
                         std::vector<std::string>& warnings);

}  // namespace feelbench
