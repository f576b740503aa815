#pragma once

#include <string>

#include "feelbench/machine/chart.hpp"

namespace feelbench {

/// A linked chart in Graphviz's language. States that hold others are clusters.
std::string draw_dot(const Chart& chart);
/// A linked chart as a Mermaid state diagram.
std::string draw_mermaid(const Chart& chart);

}  // namespace feelbench
