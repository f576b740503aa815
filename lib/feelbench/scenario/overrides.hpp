#pragma once

#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// Whether the override is of something in `world`.
bool touches_world(const Override& change);

/// Writes the overrides into a document whose machines are inlined, and inlines any that they name.
/// Returns the place given to each one's value, by which it can be recognised later.
std::vector<Place> apply_overrides(Json& document, const std::vector<Override>& overrides,
                                   FileStore& files);

}  // namespace feelbench
