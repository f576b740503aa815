#pragma once

#include "feelbench/measures/run.hpp"

namespace feelbench::cli {

/// A run's measures and expectations as readable tables. Built-in measures that never happened are
/// left out, and owners with the same measures share a table, a row for each.
void print_results(const RunResult& result);

}  // namespace feelbench::cli
