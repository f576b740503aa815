#include "feelbench/grid/path/distance_field.hpp"

#include <bit>

#include "feelbench/grid/path/pathfinder.hpp"

namespace feelbench::path {
namespace {

/// Dijkstra's search, backwards from the goals.
template <class Frontier>
DistanceField flood(const SearchMap& map, std::span<const Cell> goals, Frontier& frontier,
                    Workspace& workspace) {
  DistanceField field{std::vector<double>(map.grid().size(), kInfinity),
                      std::vector<std::uint8_t>(map.grid().size(), kNoDirection)};
  const auto reach = [&](Cell cell, int direction, Cost cost) {
    const int index = map.index(cell);
    if (!workspace.improves(index, cost)) return;
    workspace.record(index, cost, index);
    field.costs[index] = map.to_steps(cost);
    field.directions[index] = static_cast<std::uint8_t>(direction);
    frontier.push({cost, cost, cell, direction, 0});
  };
  workspace.begin();
  for (const Cell goal : goals) reach(goal, kNoDirection, 0);
  Reached to{};
  while (frontier.pop(kUnreached, to)) {
    const int index = map.index(to.cell);
    if (!workspace.is_current(index, to)) continue;
    for (unsigned left = map.moves(index); left != 0; left &= left - 1) {
      const int back = std::countr_zero(left);
      reach(stepped(to.cell, back), turned(back, 4), to.cost + map.step_cost(to.cell, back));
    }
  }
  return field;
}

}  // namespace

DistanceField distance_field(const SearchMap& map, std::span<const Cell> goals) {
  for (const Cell goal : goals) require_open(map.grid(), goal, "the goal", {});
  Workspace& workspace = thread_workspace(map);
  if (map.uniform()) {
    workspace.buckets.begin(0, Workspace::kJumpFineness);
    return flood(map, goals, workspace.buckets, workspace);
  }
  workspace.heap.begin();
  return flood(map, goals, workspace.heap, workspace);
}

}  // namespace feelbench::path
