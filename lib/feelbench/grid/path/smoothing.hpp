#pragma once

#include <span>
#include <vector>

#include "feelbench/world/grid_steps.hpp"

namespace feelbench::path {

/// The cost of the straight line between two cells' centres: its length within each cell times that
/// cell's cost. Infinite if it meets a wall, or touches one's corner against the rule.
double line_cost(const Grid& grid, Corners corners, Cell from, Cell to);

/// Keeps only the cells of a route that straight lines need: a line replaces a stretch if it is
/// clear and costs no more.
std::vector<Cell> smooth(const Grid& grid, Corners corners, std::span<const Cell> cells);

/// The length of the lines that join the cells' centres.
double polyline_length(std::span<const Cell> cells);

}  // namespace feelbench::path
