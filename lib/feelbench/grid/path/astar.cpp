#include "feelbench/grid/path/astar.hpp"

#include <bit>
#include <type_traits>

#include "feelbench/grid/path/onward.hpp"

namespace feelbench::path {
namespace {

struct NothingTaken {
  bool operator()(Cell /*cell*/) const { return false; }
};

template <class Frontier, class Taken>
const Route& search_steps(const SearchMap& map, Cell start, Cell goal, const Taken& taken,
                          Frontier& frontier, Workspace& workspace) {
  constexpr bool kUniform = std::is_same_v<Frontier, BucketFrontier>;
  const bool diagonals_first =
      kUniform && std::is_same_v<Taken, NothingTaken> && map.rules() == StepRules{};
  const int goal_index = map.index(goal);
  workspace.begin();
  workspace.record(map.index(start), 0, map.index(start));
  frontier.push({map.estimate(goal - start), 0, start, kNoDirection, 0});
  Reached from{};
  while (frontier.pop(workspace.cost_of(goal_index), from)) {
    const int index = map.index(from.cell);
    if (!workspace.is_current(index, from)) continue;
    // Straight ahead is queued last, and so tried first.
    const int first = turned(from.direction, 1);
    const unsigned moves =
        kOnward[diagonals_first ? from.direction : kNoDirection][map.moves(index)];
    for (unsigned left = (moves * 0x101U >> first) & 0xFFU; left != 0; left &= left - 1) {
      const int direction = turned(first, std::countr_zero(left));
      const int next = index + map.stride(direction);
      const Cell cell = stepped(from.cell, direction);
      const Cost cost =
          from.cost + (kUniform ? map.least_step(direction) : map.step_cost(cell, direction));
      if (!workspace.improves(next, cost) || taken(cell)) continue;
      workspace.record(next, cost, index);
      frontier.push({cost + map.estimate(goal - cell), cost, cell, direction, 0});
    }
  }
  return workspace.cost_of(goal_index) == kUnreached ? workspace.no_route()
                                                     : workspace.route_to(map, goal);
}

template <class Taken>
const Route& search_any_ground(const SearchMap& map, Cell start, Cell goal, const Taken& taken,
                               Workspace& workspace) {
  if (!map.connected(start, goal)) return workspace.no_route();
  if (map.uniform()) {
    workspace.buckets.begin(map.estimate(goal - start), Workspace::kStepFineness);
    return search_steps(map, start, goal, taken, workspace.buckets, workspace);
  }
  workspace.heap.begin();
  return search_steps(map, start, goal, taken, workspace.heap, workspace);
}

}  // namespace

const Route& astar(const SearchMap& map, Cell start, Cell goal, Workspace& workspace) {
  return search_any_ground(map, start, goal, NothingTaken{}, workspace);
}

const Route& astar_around(const SearchMap& map, Cell start, Cell goal,
                          FunctionRef<bool(Cell)> taken, Workspace& workspace) {
  return search_any_ground(map, start, goal, taken, workspace);
}

}  // namespace feelbench::path
