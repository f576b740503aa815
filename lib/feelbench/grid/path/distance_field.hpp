#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "feelbench/grid/path/search_map.hpp"

namespace feelbench::path {

/// The way from every cell to its nearest goal: one search serves any number of agents. Both lists
/// are indexed as the grid is.
struct DistanceField {
  /// The cost of the cheapest route; infinite in walls and where no goal can be reached.
  std::vector<double> costs;
  /// That route's first step; `kNoDirection` at a goal and where there is no route.
  std::vector<std::uint8_t> directions;
};

/// Fails if a goal is outside the map or in a wall.
DistanceField distance_field(const SearchMap& map, std::span<const Cell> goals);

}  // namespace feelbench::path
