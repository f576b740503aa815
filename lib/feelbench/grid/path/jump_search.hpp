#pragma once

#include <bit>

#include "feelbench/grid/path/onward.hpp"
#include "feelbench/grid/path/workspace.hpp"

// Jump Point Search (Harabor and Grastien) follows the routes of onward.hpp, and queues only their
// jump points.

namespace feelbench::path {

/// How far a straight line goes.
struct Jump {
  int steps;
  bool to_jump_point;  ///< If not, it ends before a wall.
};

/// The search, whichever way its jumps are found. `Jumps` has:
///
///   Jump straight(Cell from, int direction)
///   int diagonal(Cell from, int direction, visit)
///
/// The second follows a diagonal to its end and returns its steps. For each jump point on a
/// straight line out of it, it calls visit(diagonal steps, straight direction, straight steps).
template <class Jumps>
class JumpSearch {
 public:
  JumpSearch(const SearchMap& map, const Jumps& jumps, Cell goal, Workspace& workspace)
      : map_(map), jumps_(jumps), goal_(goal), workspace_(workspace) {}

  const Route& run(Cell start) {
    if (!map_.connected(start, goal_)) return workspace_.no_route();
    workspace_.begin();
    workspace_.buckets.begin(map_.estimate(goal_ - start), Workspace::kJumpFineness);
    index_ = map_.index(start);
    reach(start, kNoDirection, 0);
    if (start == goal_) return workspace_.route_to(map_, goal_);
    Reached from{};
    while (workspace_.buckets.pop(best_, from)) {
      index_ = map_.index(from.cell);
      if (workspace_.is_current(index_, from)) expand(from);
    }
    workspace_.record(map_.index(goal_), best_, before_goal_);
    return workspace_.route_to(map_, goal_);
  }

 private:
  void expand(const Reached& from) {
    const unsigned onward = kOnward[from.direction][map_.moves(index_)];
    const int to_goal = direction_towards(goal_ - from.cell);
    const Cost straight = map_.least_step(0);
    const Cost diagonal = map_.least_step(1);
    for (unsigned left = onward & 0x55U; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      const Jump jump = jumps_.straight(from.cell, direction);
      if (jump.to_jump_point) {
        reach(stepped(from.cell, direction, jump.steps), direction,
              from.cost + jump.steps * straight);
      }
      if (direction == to_goal) try_goal(from, direction, 0);
    }
    for (unsigned left = onward & 0xAAU; left != 0; left &= left - 1) {
      const int direction = std::countr_zero(left);
      const int free = jumps_.diagonal(from.cell, direction, [&](int along, int turn, int steps) {
        reach(stepped(stepped(from.cell, direction, along), turn, steps), turn,
              from.cost + along * diagonal + steps * straight);
      });
      if (direction == to_goal) try_goal(from, direction, free);
    }
  }

  void reach(Cell cell, int direction, Cost cost) {
    const int index = map_.index(cell);
    if (!workspace_.improves(index, cost)) return;
    workspace_.record(index, cost, index_);
    workspace_.buckets.push({cost + map_.estimate(goal_ - cell), cost, cell, direction, 0});
  }

  /// Looks for the goal along `direction`, which has `free` diagonal steps, and then straight on.
  void try_goal(const Reached& from, int direction, int free) {
    const int along = std::min(std::abs(goal_.x - from.cell.x), std::abs(goal_.y - from.cell.y));
    if (along > free) return;
    const Cell turn = stepped(from.cell, direction, along);
    const Cell rest = goal_ - turn;
    const int steps = std::abs(rest.x + rest.y);
    if (steps > 0 && jumps_.straight(turn, direction_towards(rest)).steps < steps) return;
    best_ = from.estimate;
    before_goal_ = index_;
  }

  const SearchMap& map_;
  const Jumps& jumps_;
  Cell goal_;
  Workspace& workspace_;
  int index_ = 0;  ///< Of the cell being expanded.
  Cost best_ = kUnreached;
  int before_goal_ = 0;
};

}  // namespace feelbench::path
