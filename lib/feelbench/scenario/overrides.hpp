#pragma once

#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// Whether the override is of something in `world`.
bool touches_world(const Override& change);

/// Whether it is of `dims` or `unit`, by which machines' variants are chosen.
bool chooses_variants(const Override& change);

/// Writes the overrides into a document, and inlines its machines. Returns the place given to each
/// one's value, by which it can be recognised later. `world` is the document's, if kept apart.
std::vector<Place> apply_overrides(Json& document, const std::vector<Override>& overrides,
                                   FileStore& files, const Json* world = nullptr);

/// Where a timeline sets a shared parameter that actors' own values hide, makes it set theirs too.
void reach_hidden_parameters(Json& document, const Json* world);

}  // namespace feelbench
