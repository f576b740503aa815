#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "feelbench/base/error.hpp"

namespace feelbench::unity {

/// The user's .NET SDK, and feelbench's own C# compiled for it.
struct Dotnet {
  /// Fails, saying what to install, if there is no SDK. The first call on a machine compiles the
  /// stand-in into the cache.
  static Dotnet find(const Place& asked_at);
  /// For a process of it whose home is in `folder`: no telemetry, and nothing left behind.
  static std::map<std::string, std::string> variables(const std::filesystem::path& folder);

  std::string program;
  std::string roslyn;           ///< The folder of the C# compiler.
  std::string native;           ///< The library with feelbench's C functions.
  std::filesystem::path built;  ///< The folder of UnityEngine.dll and Compiler.dll.
};

}  // namespace feelbench::unity
