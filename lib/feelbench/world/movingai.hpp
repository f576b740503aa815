#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "feelbench/world/grid.hpp"

// The formats of the Moving AI Lab's pathfinding benchmarks. Errors name `file`.

namespace feelbench::movingai {

/// A `.map` file. Ground and swamp are open; trees, water and what is out of bounds are walls.
Grid parse_map(std::string_view text, const std::string& file);

struct Query {
  Cell start;
  Cell goal;
  double length = 0;  ///< As published: for 8 neighbours, with no corner cutting.
  int line = 0;
};

/// A `.scen` file. Fails if a query starts or ends outside `grid` or in a wall, or is for a map of
/// another size, or of another name than the `.map` file at `map_path`.
std::vector<Query> parse_queries(std::string_view text, const std::string& file, const Grid& grid,
                                 std::string_view map_path = {});

}  // namespace feelbench::movingai
