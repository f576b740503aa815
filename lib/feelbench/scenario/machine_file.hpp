#pragma once

#include <string>
#include <string_view>

#include "feelbench/core/files.hpp"
#include "feelbench/core/json.hpp"

namespace feelbench {

/// The JSON document of a preset, or of a .json, .scxml or .xml file, whose path is relative to the
/// file that names it.
Json load_machine(const SourceText& name_or_path, FileStore& files);

}  // namespace feelbench
