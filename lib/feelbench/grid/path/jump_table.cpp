#include "feelbench/grid/path/jump_table.hpp"

#include "feelbench/grid/path/jump_search.hpp"

namespace feelbench::path {

inline Jump JumpTable::jump(int index, int direction) const {
  const int entry = jumps_[index][direction];
  return {entry >> 1, (entry & 1) != 0};
}

JumpTable::JumpTable(const SearchMap& map) : map_(map), jumps_(map.grid().size()) {
  for (const int direction : {0, 2, 4, 6, 1, 3, 5, 7}) fill(direction);
}

void JumpTable::fill(int direction) {
  // Against the direction, so that each cell extends the jump of the one ahead of it.
  const int stride = map_.stride(direction);
  const int count = static_cast<int>(jumps_.size());
  for (int done = 0; done < count; ++done) {
    const int index = stride > 0 ? count - 1 - done : done;
    if ((map_.moves(index) >> direction & 1U) == 0) continue;
    const int next = index + stride;
    const bool stops = is_diagonal(direction) ? jump(next, turned(direction, -1)).to_jump_point ||
                                                    jump(next, turned(direction, 1)).to_jump_point
                                              : is_jump_point(map_.moves(next), direction);
    jumps_[index][direction] =
        static_cast<std::uint16_t>(2 + (stops ? 1 : jumps_[next][direction]));
  }
}

inline Jump JumpTable::straight(Cell from, int direction) const {
  return jump(map_.index(from), direction);
}

template <class Visit>
int JumpTable::diagonal(Cell from, int direction, const Visit& visit) const {
  const int left = turned(direction, -1);
  const int right = turned(direction, 1);
  const int stride = map_.stride(direction);
  int index = map_.index(from);
  int steps = 0;
  while (true) {
    const Jump along = jump(index, direction);
    steps += along.steps;
    if (!along.to_jump_point) return steps;
    index += along.steps * stride;
    const Jump to_left = jump(index, left);
    if (to_left.to_jump_point) visit(steps, left, to_left.steps);
    const Jump to_right = jump(index, right);
    if (to_right.to_jump_point) visit(steps, right, to_right.steps);
  }
}

const Route& JumpTable::find(Cell start, Cell goal, Workspace& workspace) const {
  return JumpSearch(map_, *this, goal, workspace).run(start);
}

}  // namespace feelbench::path
