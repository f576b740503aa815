#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

namespace feelbench {

/// Works out expressions on the states of one setup. A model never changes, so each new expression
/// is compiled into a model of its own, whose state is the setup's with more slots at the end.
class Evaluator {
 public:
  Evaluator(Spec spec, std::vector<Override> overrides)
      : spec_(std::move(spec)), overrides_(std::move(overrides)) {}

  /// One number, or a vector's parts.
  std::vector<double> evaluate(std::string_view expression, const State& row);

 private:
  Spec spec_;
  std::vector<Override> overrides_;
  std::mutex mutex_;
  std::map<std::string, Setup, std::less<>> compiled_;  ///< Each `start` is room to work in.
};

}  // namespace feelbench
