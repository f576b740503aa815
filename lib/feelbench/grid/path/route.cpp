#include "feelbench/grid/path/route.hpp"

#include "feelbench/world/grid_steps.hpp"

namespace feelbench::path {

std::vector<Cell> Route::cells() const {
  if (!found()) return {};
  std::vector<Cell> all{corners.front()};
  for (const Cell corner : corners) {
    const int direction = direction_towards(corner - all.back());
    while (all.back() != corner) all.push_back(stepped(all.back(), direction));
  }
  return all;
}

}  // namespace feelbench::path
