#pragma once

#include <compare>
#include <map>
#include <string>
#include <vector>

#include "feelbench/geometry/shape_set.hpp"
#include "feelbench/reach/subject.hpp"

namespace feelbench::reach {

/// How far a state is from a goal.
struct Shortfall {
  auto operator<=>(const Shortfall&) const = default;

  int unmet = 0;   ///< Conditions that fail by no amount, such as `grounded`.
  double gap = 0;  ///< The sum of the amounts by which the others fail.
};

class GoalGauge {
 public:
  explicit GoalGauge(const Subject& subject);

  [[nodiscard]] Shortfall measure(State& state) const {
    return measure(subject_.goal->whole, state);
  }

 private:
  struct Target {
    const ShapeSet* shapes;
    ShapeId id;
  };

  void find_regions(const GoalPart& part);
  [[nodiscard]] Shortfall measure(const GoalPart& part, State& state) const;
  [[nodiscard]] double distance_to(const std::string& region, const State& state) const;

  const Subject& subject_;
  std::map<std::string, std::vector<Target>> regions_;
};

}  // namespace feelbench::reach
