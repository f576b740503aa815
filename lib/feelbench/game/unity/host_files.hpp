#pragma once

#include <string_view>
#include <vector>

namespace feelbench::unity {

struct SourceFile {
  std::string_view name;  ///< Without `.cs`.
  std::string_view text;
};

// The C# of engines/unity, which the build writes into the program.

/// The stand-in for UnityEngine, with the program that plays a project on it.
const std::vector<SourceFile>& host_files();
/// The program that compiles a project's scripts.
const std::vector<SourceFile>& compiler_files();
/// What both need.
const std::vector<SourceFile>& common_files();

}  // namespace feelbench::unity
