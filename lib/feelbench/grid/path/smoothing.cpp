#include "feelbench/grid/path/smoothing.hpp"

#include <algorithm>
#include <cstdlib>

namespace feelbench::path {
namespace {

double line_length(Cell from, Cell to) {
  return length(Vec3{static_cast<double>(to.x - from.x), static_cast<double>(to.y - from.y)});
}

}  // namespace

double line_cost(const Grid& grid, Corners corners, Cell from, Cell to) {
  if (!grid.is_open(from)) return kInfinity;
  // The line is cut into `whole` equal parts, so that it crosses every border at a whole number.
  const std::int64_t across = std::max(std::abs(to.x - from.x), 1);
  const std::int64_t down = std::max(std::abs(to.y - from.y), 1);
  const std::int64_t whole = 2 * across * down;
  std::int64_t next_column = to.x == from.x ? whole : down;
  std::int64_t next_row = to.y == from.y ? whole : across;
  std::int64_t done = 0;
  double cost = 0;
  for (Cell at = from;;) {
    const std::int64_t border = std::min({next_column, next_row, whole});
    cost += grid.cost(at) * static_cast<double>(border - done);
    if (at == to) return cost / static_cast<double>(whole) * line_length(from, to);
    const int direction = direction_towards(
        {next_column == border ? to.x - from.x : 0, next_row == border ? to.y - from.y : 0});
    if (!can_step(grid, {true, corners}, at, direction)) return kInfinity;
    at = stepped(at, direction);
    if (next_column == border) next_column += 2 * down;
    if (next_row == border) next_row += 2 * across;
    done = border;
  }
}

std::vector<Cell> smooth(const Grid& grid, Corners corners, std::span<const Cell> cells) {
  if (cells.size() < 3) return {cells.begin(), cells.end()};
  constexpr double kRounding = 1 + 1e-12;
  std::vector<Cell> kept{cells.front()};
  double so_far = line_cost(grid, corners, cells[0], cells[1]);
  for (std::size_t i = 1; i + 1 < cells.size(); ++i) {
    const double step = line_cost(grid, corners, cells[i], cells[i + 1]);
    const double direct = line_cost(grid, corners, kept.back(), cells[i + 1]);
    const bool shortcut = direct <= (so_far + step) * kRounding;
    if (!shortcut) kept.push_back(cells[i]);
    so_far = shortcut ? direct : step;
  }
  kept.push_back(cells.back());
  return kept;
}

double polyline_length(std::span<const Cell> cells) {
  double total = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) total += line_length(cells[i - 1], cells[i]);
  return total;
}

}  // namespace feelbench::path
