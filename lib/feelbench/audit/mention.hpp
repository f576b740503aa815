#pragma once

#include <optional>
#include <string_view>

#include "feelbench/base/error.hpp"

namespace feelbench {

/// Where an expression first names a thing or a channel, or a part of it: "hero.pos.x" mentions
/// "hero" and "hero.pos", but not "hero.p".
std::optional<int> first_mention(const SourceText& expression, std::string_view name);

}  // namespace feelbench
