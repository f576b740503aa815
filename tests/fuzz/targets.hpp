#pragma once

#include <string_view>

namespace feelbench::fuzz {

/// Reads an input as the product would. It may throw `Error`, and nothing else.
using Target = void (*)(std::string_view input);

/// Fails, listing the kinds, if there is no such one.
Target target_named(std::string_view kind);

}  // namespace feelbench::fuzz
