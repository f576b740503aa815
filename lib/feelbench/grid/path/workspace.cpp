#include "feelbench/grid/path/workspace.hpp"

#include <algorithm>

namespace feelbench::path {
namespace {

/// The cost of walking from corner to corner.
double terrain_cost(const Grid& grid, const std::vector<Cell>& corners) {
  double cost = 0;
  Cell at = corners.front();
  for (const Cell corner : corners) {
    const int direction = direction_towards(corner - at);
    while (at != corner) {
      at = stepped(at, direction);
      cost += grid.cost(at) * step_length(direction);
    }
  }
  return cost;
}

}  // namespace

void Workspace::reserve(const SearchMap& map) {
  const Grid& grid = map.grid();
  if (nodes_.size() < grid.size()) nodes_.resize(grid.size());
  // A cell is queued once from each neighbour at most. On a large map only the searched area's rim
  // is queued, and pages that are never written take no memory.
  const std::size_t entries = std::min<std::size_t>(8 * grid.size(), 1U << 20U);
  route_.corners.reserve(entries);
  if (!map.uniform()) {
    heap.reserve(entries);
    return;
  }
  // An estimate grows by twice the cost of a move at most, and so by under three for each cell.
  const auto longest_jump = static_cast<std::size_t>(std::max(grid.width(), grid.height()));
  buckets.reserve(entries,
                  std::max<std::size_t>(3 << kStepFineness, 3 * longest_jump << kJumpFineness));
}

void Workspace::renumber() {
  std::fill(nodes_.begin(), nodes_.end(), Node{});
  search_ = 1;
}

const Route& Workspace::no_route() {
  route_.corners.clear();
  route_.length = route_.cost = kInfinity;
  return route_;
}

const Route& Workspace::route_to(const SearchMap& map, Cell goal) {
  std::vector<Cell>& corners = route_.corners;
  corners.assign(1, goal);
  std::array<std::int64_t, 2> steps{};  // Straight, then diagonal.
  int heading = kNoDirection;
  const auto go_back_to = [&](Cell cell) {
    const Cell offset = cell - corners.back();
    const int direction = direction_towards(offset);
    if (direction == kNoDirection) return;
    steps[direction & 1] += std::max(std::abs(offset.x), std::abs(offset.y));
    if (direction == heading) corners.pop_back();
    corners.push_back(cell);
    heading = direction;
  };
  for (int at = map.index(goal); nodes_[at].parent != at; at = nodes_[at].parent) {
    const Cell parent = map.cell(nodes_[at].parent);
    const Cell offset = corners.back() - parent;
    const int diagonals = std::min(std::abs(offset.x), std::abs(offset.y));
    go_back_to(stepped(parent, direction_towards(offset), diagonals));
    go_back_to(parent);
  }
  std::reverse(corners.begin(), corners.end());
  route_.length = static_cast<double>(steps[0]) + static_cast<double>(steps[1]) * step_length(1);
  route_.cost =
      map.uniform() ? route_.length * map.grid().cost(goal) : terrain_cost(map.grid(), corners);
  return route_;
}

}  // namespace feelbench::path
