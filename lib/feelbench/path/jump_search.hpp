#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "feelbench/path/workspace.hpp"

// Jump Point Search (Harabor and Grastien), for uniform ground and eight neighbours with no corner
// cutting. Among equally short routes it follows only those that take their diagonal steps first.
// Such a route can leave a straight line only just past the end of a wall, at a jump point, so only
// those cells are queued.

namespace feelbench::path {

/// How far a straight line goes.
struct Jump {
  int steps;
  bool to_jump_point;  ///< If not, it ends before a wall.
};

/// The directions in which a route may go on, by the direction of its last step (a straight one, or
/// none) and by the cell's moves.
inline constexpr auto kOnward = [] {
  std::array<std::array<std::uint8_t, 256>, 5> table{};
  for (unsigned moves = 0; moves < 256; ++moves) {
    table[kNoDirection / 2][moves] = static_cast<std::uint8_t>(moves);
    for (int ahead = 0; ahead < 8; ahead += 2) {
      const auto bit = [ahead](int eighths) { return 1U << turned(ahead, eighths); };
      unsigned onward = bit(0);
      for (const int side : {1, -1}) {
        const bool past_a_wall = (moves & bit(2 * side)) != 0 && (moves & bit(3 * side)) == 0;
        if (past_a_wall) onward |= bit(side) | bit(2 * side);
      }
      table[ahead / 2][moves] = static_cast<std::uint8_t>(onward & moves);
    }
  }
  return table;
}();

/// Whether a cell with these moves is a jump point for a route that enters it along `direction`.
constexpr bool is_jump_point(unsigned moves, int direction) {
  return (kOnward[direction / 2][moves] & ~(1U << direction)) != 0;
}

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
    const unsigned onward = kOnward[from.direction / 2][map_.moves(index_)];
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
