#pragma once

#include "feelbench/base/function_ref.hpp"
#include "feelbench/grid/path/workspace.hpp"

namespace feelbench::path {

// Both cells must be open, and `workspace` reserved for `map`. Among the cheapest routes, the
// search prefers to keep going straight.

const Route& astar(const SearchMap& map, Cell start, Cell goal, Workspace& workspace);
/// As `astar`, entering no cell that is `taken`.
const Route& astar_around(const SearchMap& map, Cell start, Cell goal,
                          FunctionRef<bool(Cell)> taken, Workspace& workspace);

}  // namespace feelbench::path
