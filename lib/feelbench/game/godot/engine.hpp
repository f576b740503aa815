#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/base/platform.hpp"

namespace feelbench::godot {

/// Godot's program: `$GODOT`, or one on the PATH, or one where an installer puts it. Fails, with
/// what to install, if there is none.
std::string find_engine(const Place& asked_at);

/// Starts it with no window, and with the user's own folders replaced by ones in `folder`.
std::unique_ptr<platform::ChildProcess> start_engine(const std::string& program,
                                                     const std::vector<std::string>& arguments,
                                                     const std::filesystem::path& folder);

/// The 6 of 4.6.3, which is remembered in `folder`. Fails unless it is 4.2 or a later Godot 4.
int minor_version(const std::string& program, const std::filesystem::path& folder);

}  // namespace feelbench::godot
