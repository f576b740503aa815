#pragma once

#include <string>

#include "feelbench/base/files.hpp"

namespace feelbench {

/// Fails if writing `path` would destroy a file that the scenario was read from.
void check_not_read_from(const FileStore& files, const std::string& path);
/// Fails if `path` is a read-only file, which renaming another over it would not.
void check_not_read_only(const std::string& path);

}  // namespace feelbench
