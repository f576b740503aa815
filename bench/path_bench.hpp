#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "feelbench/world/grid.hpp"

namespace feelbench::bench {

/// Returns a route's length.
using RouteFinder = std::function<double(Cell start, Cell goal)>;

/// Adds the benchmark `path/NAME/MAP` for each map. `prepare` is not timed.
bool add_path_benchmarks(const std::string& name, RouteFinder (*prepare)(const Grid&));

}  // namespace feelbench::bench
