#pragma once

#include <span>
#include <string>
#include <string_view>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/settings/json.hpp"

// A tree of values takes up to sixty times the memory of its text. So a large file's long lists are
// left out of the tree, and parsed an item at a time.

namespace feelbench {

using LazyKeys = std::span<const std::string_view>;

/// As `Json::parse`, but a list under one of `keys` is left empty, for `for_each_lazy_item`.
Json parse_lazily(std::string_view text, const std::string& file, LazyKeys keys);

/// Visits the items of any list that was parsed from `text`. An item lasts only for its visit.
void for_each_lazy_item(std::string_view text, const Json& list, LazyKeys keys,
                        FunctionRef<void(const Json&)> visit);

}  // namespace feelbench
