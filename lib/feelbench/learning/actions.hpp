#pragma once

#include <string>
#include <vector>

#include "feelbench/kernel/model.hpp"

namespace feelbench::learning {

/// One number of an agent's action: a button, an axis, or a part of a stick.
struct Action {
  /// What the input holds for an agent's `choice`: an index in `values` or, if `continuous`, a
  /// number from -1 to 1. Fails if it is neither.
  [[nodiscard]] double value_of(double choice, bool continuous) const;

  std::string name;  ///< "jump" or "move.x".
  std::string input;
  int axis = 0;
  bool is_button = false;
  std::vector<double> values{};  ///< At rest first, unless the user has listed them.
};

/// An input or a part of one that the user names, and perhaps the values that it may take.
struct ActionRequest {
  SourceText name;
  std::vector<double> values{};
};

/// With no requests, every part of an input that the actor reads, in name order.
std::vector<Action> choose_actions(const Model& model, const Actor& actor,
                                   const std::vector<ActionRequest>& requests);

}  // namespace feelbench::learning
