#include <pybind11/numpy.h>

#include "bindings.hpp"
#include "feelbench/grid/path/distance_field.hpp"
#include "feelbench/grid/path/pathfinder.hpp"
#include "feelbench/grid/path/smoothing.hpp"
#include "feelbench/world/grid_reader.hpp"

namespace feelbench::python {
namespace {

using path::Pathfinder;
template <class T>
using Dense = py::array_t<T, py::array::c_style | py::array::forcecast>;

Grid grid_of_costs(const Dense<double>& ground) {
  const auto costs = ground.unchecked<2>();
  Grid grid(costs.shape(1), costs.shape(0));
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      const double cost = costs(y, x);
      if (cost == 0 || cost == Grid::kWall) {
        grid.set_wall({x, y});
      } else if (cost >= Grid::kLeastCost && cost <= Grid::kMostCost) {
        grid.set_cost({x, y}, cost);
      } else {
        fail({}, "the cell ({}, {}) costs {}; a cost is from {} to {}, or 0 or inf for a wall", x,
             y, cost, Grid::kLeastCost, Grid::kMostCost);
      }
    }
  }
  return grid;
}

Dense<double> costs_of_grid(const Grid& grid) {
  Dense<double> ground({grid.height(), grid.width()});
  auto costs = ground.mutable_unchecked<2>();
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) costs(y, x) = grid.cost({x, y});
  }
  return ground;
}

/// Fails unless every cell is open. `role` reads like "start".
std::vector<Cell> open_cells(const Grid& grid, const Dense<int>& pairs, std::string_view role) {
  const auto parts = pairs.unchecked<2>();
  std::vector<Cell> cells;
  cells.reserve(static_cast<std::size_t>(parts.shape(0)));
  for (py::ssize_t i = 0; i < parts.shape(0); ++i) {
    cells.push_back({parts(i, 0), parts(i, 1)});
    if (grid.is_open(cells.back())) continue;
    const std::string index = parts.shape(0) > 1 ? fmt::format("at index {}, ", i) : "";
    require_open(grid, cells.back(), fmt::format("{}the {}", index, role), {});
  }
  return cells;
}

Dense<int> cell_array(const std::vector<Cell>& cells) {
  Dense<int> pairs({static_cast<py::ssize_t>(cells.size()), py::ssize_t{2}});
  int* out = pairs.mutable_data();
  for (const Cell cell : cells) {
    *out++ = cell.x;
    *out++ = cell.y;
  }
  return pairs;
}

std::unique_ptr<Pathfinder> make_finder(const Dense<double>& ground, bool diagonals,
                                        const std::string& corners,
                                        const std::optional<std::string>& algorithm) {
  Grid grid = grid_of_costs(ground);
  const py::gil_scoped_release unlocked;
  return std::make_unique<Pathfinder>(
      std::move(grid), StepRules{diagonals, path::corners_named(corners)},
      algorithm ? std::optional(path::algorithm_named(*algorithm)) : std::nullopt);
}

/// Lengths, costs and, if they are wanted, each route's cells.
py::tuple search(const Pathfinder& finder, const Dense<int>& starts, const Dense<int>& goals,
                 bool with_cells) {
  const std::vector<Cell> from = open_cells(finder.map().grid(), starts, "start");
  const std::vector<Cell> to = open_cells(finder.map().grid(), goals, "goal");
  Dense<double> lengths(std::ssize(from));
  Dense<double> costs(std::ssize(from));
  double* const length = lengths.mutable_data();
  double* const cost = costs.mutable_data();
  std::vector<std::vector<Cell>> routes;
  {
    const py::gil_scoped_release unlocked;
    path::Workspace& workspace = path::thread_workspace(finder.map());
    auto checked = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < from.size(); ++i) {
      const path::Route& route = finder.find(from[i], to.at(i), workspace);
      length[i] = route.length;
      cost[i] = route.cost;
      if (with_cells) routes.push_back(route.cells());
      const auto now = std::chrono::steady_clock::now();
      if (now - checked < Interrupter::kInterval) continue;
      check_signals();
      checked = now;
    }
  }
  py::list cells;
  for (const std::vector<Cell>& route : routes) cells.append(cell_array(route));
  return py::make_tuple(lengths, costs, cells);
}

Dense<int> smooth_route(const Pathfinder& finder, const Dense<int>& route) {
  const path::SearchMap& map = finder.map();
  return cell_array(
      path::smooth(map.grid(), map.rules().corners, open_cells(map.grid(), route, "cell")));
}

/// Each cell's cost to the nearest goal, and its first step.
py::tuple field_towards(const Pathfinder& finder, const Dense<int>& goals) {
  const Grid& grid = finder.map().grid();
  const std::vector<Cell> cells = open_cells(grid, goals, "goal");
  path::DistanceField field;
  {
    const py::gil_scoped_release unlocked;
    field = path::distance_field(finder.map(), cells);
  }
  Dense<std::int8_t> steps({grid.height(), grid.width(), 2});
  std::int8_t* out = steps.mutable_data();
  for (const int direction : field.directions) {
    const Cell step = direction == kNoDirection ? Cell{} : kSteps[direction];
    *out++ = static_cast<std::int8_t>(step.x);
    *out++ = static_cast<std::int8_t>(step.y);
  }
  return py::make_tuple(Dense<double>({grid.height(), grid.width()}, field.costs.data()), steps);
}

}  // namespace

void bind_paths(py::module_& module) {
  module.def("load_ground", [](const std::string& file) { return costs_of_grid(load_grid(file)); });
  py::class_<Pathfinder>(module, "Pathfinder")
      .def(py::init(&make_finder))
      .def("algorithm", [](const Pathfinder& finder) { return path::name_of(finder.algorithm()); })
      .def("search", search)
      .def("smooth", smooth_route)
      .def("distance_field", field_towards);
}

}  // namespace feelbench::python
