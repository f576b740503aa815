#pragma once

#include <cstdint>
#include <string>

#include "feelbench/base/files.hpp"

namespace feelbench {

/// What a command is about to write. Machines and exported values have no room for a mark of their
/// origin, so an earlier one is known only by its layout, and only its own kind may replace it.
enum class Output : std::uint8_t { other, machine, values };

/// Fails if writing `path` would destroy somebody's work: a source file, scenario, level, machine,
/// recording, picture or page that feelbench did not write. `force` allows that. One of the
/// `inputs` and a read-only file are refused even so. An empty path is no file.
void check_may_replace(const std::string& path, bool force, const FileStore* inputs = nullptr,
                       Output output = Output::other);

}  // namespace feelbench
