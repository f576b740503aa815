#pragma once

#include <string_view>
#include <vector>

namespace feelbench::godot {

struct DriverFile {
  std::string_view name;  ///< Without `.gd`.
  std::string_view text;
};

/// The scripts of engines/godot/driver, which the build writes into the program.
const std::vector<DriverFile>& driver_files();

}  // namespace feelbench::godot
