#pragma once

#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// An override that is valid, and yet does less than it seems to.
struct IdleChange {
  std::string message;
  /// The actors whose own value hides it, while it acts on others. Empty if it acts on nothing.
  std::vector<std::string> hidden_from{};
};

/// Looks at the overrides whose values are numbers, once all have been applied.
std::vector<IdleChange> find_idle_changes(const Spec& spec, const std::vector<Override>& overrides);

}  // namespace feelbench
