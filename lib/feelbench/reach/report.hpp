#pragma once

#include "feelbench/reach/map.hpp"

// What `feelbench reach --json` prints.

namespace feelbench::reach {

/// Adds how the search went, and what it covered.
void add_search(Json& report, const Search& search);
Json ledge_report(const Ledge& ledge, const Map& map);
Json map_report(Map& map);

}  // namespace feelbench::reach
