#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/settings/json.hpp"

// What the readers of every format ask of a parsed document.

namespace feelbench {

/// The keys that lead from the top of a document to a value.
using KeyPath = std::vector<std::string>;

/// The member, unless it is missing or null.
const Json* find_given(const Json& object, std::string_view key);

/// Gives a value, and all that is in it, one place.
void set_places(Json& value, const Place& place);

}  // namespace feelbench
