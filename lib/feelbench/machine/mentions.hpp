#pragma once

#include <set>
#include <string>

#include "feelbench/machine/chart.hpp"

namespace feelbench {

/// The names in a machine's scripts and conditions, found without compiling them.
struct Mentions {
  /// Fails on a syntax error.
  explicit Mentions(const Chart& chart);

  std::set<std::string> raised;
  std::set<std::string> played;
  std::set<std::string> values;  ///< Names read or assigned, with their dots. Locals are left out.
};

}  // namespace feelbench
