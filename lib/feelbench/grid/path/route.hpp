#pragma once

#include <vector>

#include "feelbench/world/grid.hpp"

namespace feelbench::path {

/// A way from one cell to another.
struct Route {
  [[nodiscard]] bool found() const { return !corners.empty(); }
  /// Every cell on the way, both ends included.
  [[nodiscard]] std::vector<Cell> cells() const;

  /// The start, each cell where the direction changes, and the goal. Empty if there is no route.
  std::vector<Cell> corners;
  double length = kInfinity;  ///< In cells, a diagonal step counting as the square root of 2.
  double cost = kInfinity;    ///< Each step's length times the cost of the cell that it enters.
};

}  // namespace feelbench::path
