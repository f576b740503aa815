#pragma once

#include <string>
#include <vector>

#include "feelbench/base/random.hpp"
#include "feelbench/grid/path/pathfinder.hpp"

namespace feelbench::test {

/// '#' is a wall, and a digit a terrain cost.
inline Grid grid_of(const std::vector<std::string>& rows) {
  Grid grid(std::ssize(rows.front()), std::ssize(rows));
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      const char symbol = rows[y][x];
      if (symbol != '.') grid.set_cost({x, y}, symbol == '#' ? Grid::kWall : symbol - '0');
    }
  }
  return grid;
}

inline Cell random_cell(const Grid& grid, Random& random) {
  const auto x = static_cast<int>(random.below(grid.width()));
  return {x, static_cast<int>(random.below(grid.height()))};
}

/// Of any shape up to `side` cells each way, from nearly empty to broken into islands.
inline Grid random_grid(Random& random, int side, bool terrain) {
  const auto width = static_cast<int>(1 + random.below(side));
  Grid grid(width, static_cast<int>(1 + random.below(side)));
  const double crowding = random.uniform();
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      if (terrain) grid.set_cost({x, y}, random.uniform(0.5, 4));
      if (random.uniform() < 0.45 * crowding * crowding) grid.set_wall({x, y});
    }
  }
  return grid;
}

inline path::Route route_between(const path::Pathfinder& finder, Cell start, Cell goal) {
  return finder.find(start, goal, path::thread_workspace(finder.map()));
}

}  // namespace feelbench::test
