#pragma once

#include "feelbench/grid/navigation_route.hpp"
#include "feelbench/script/scope.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {

/// `cell_at` and `cell_centre`, for every script of a world that has a grid.
void define_grid_functions(script::Scope& globals, const Grid& grid);

/// `go_to` and `stop_walking`. With no `follower` they explain that they need the grid mover.
void define_route_functions(script::Scope& scope, const World& world, RouteFollower* follower);

}  // namespace feelbench
