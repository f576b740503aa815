// libtcod's A*, on the same queries as ours. Only a cost callback can forbid it to cut corners.

#include <libtcod/path.h>

#include <memory>

#include "../path_bench.hpp"
#include "feelbench/world/grid_steps.hpp"

namespace feelbench::bench {
namespace {

/// 0 forbids the step. libtcod asks only about cells inside the map.
float tcod_step_cost(int from_x, int from_y, int to_x, int to_y, void* map) {
  const Grid& grid = *static_cast<const Grid*>(map);
  const bool clear = grid.is_open({to_x, to_y}) &&
                     (from_x == to_x || from_y == to_y ||
                      (grid.is_open({to_x, from_y}) && grid.is_open({from_x, to_y})));
  return clear ? 1 : 0;
}

RouteFinder prepare_tcod(const Grid& grid) {
  const auto map = std::make_shared<Grid>(grid);
  const std::shared_ptr<TCOD_Path> path(
      TCOD_path_new_using_function(grid.width(), grid.height(), tcod_step_cost, map.get(),
                                   std::numbers::sqrt2_v<float>),
      TCOD_path_delete);
  return [map, path](Cell at, Cell goal) {
    if (!TCOD_path_compute(path.get(), at.x, at.y, goal.x, goal.y)) return kInfinity;
    double length = 0;
    for (Cell next; TCOD_path_walk(path.get(), &next.x, &next.y, false); at = next) {
      length += step_length(direction_towards(next - at));
    }
    return length;
  };
}

[[maybe_unused]] const bool kTcodAdded = add_path_benchmarks("libtcod", prepare_tcod);

}  // namespace
}  // namespace feelbench::bench
