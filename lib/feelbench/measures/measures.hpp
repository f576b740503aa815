#pragma once

#include <string>
#include <vector>

#include "feelbench/kernel/system.hpp"
#include "feelbench/measures/aggregate.hpp"
#include "feelbench/measures/goal.hpp"
#include "feelbench/measures/profile_figures.hpp"
#include "feelbench/measures/window.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// A scenario's `measures`, `expect` and `reach`, compiled. Results pass in scratch slots.
class Measures final : public System {
 public:
  /// A value that an expression was computed from.
  struct Part {
    std::string text;
    script::Value value;
  };
  /// A measure or an expectation.
  struct Formula {
    SourceText name;
    SourceText text{};
    script::Program program{};
    Slot result = 0;
    int pass = 0;  ///< After which it can be computed.
    std::vector<Part> parts{};
  };
  struct BuiltIn {
    std::string name;
    std::string_view unit;
    Slot slot = 0;
    bool hidden = false;  ///< By a user's measure of the same name.
    /// Null for one that trials work out, as a window's.
    const Measure<Meter>* source = nullptr;
    std::size_t meter = 0;  ///< Which of the model's meters `source` reads.
  };
  /// A measure or a function over the run, and the results of others that it reads.
  struct Dependency {
    Slot result = 0;
    std::vector<Slot> uses;
  };

  static std::vector<Slot> results_of(const std::vector<Part>& parts);
  void declare(Fields& scenario) override;
  void link(Builder& builder) override;

  std::vector<Formula> measures;   ///< In name order.
  std::vector<std::size_t> order;  ///< Of `measures`, each after those that it uses.
  std::vector<Formula> expectations;
  std::vector<Goal> goals;
  std::vector<Aggregate> aggregates;
  std::vector<Dependency> dependencies;  ///< Each after those that it uses.
  std::vector<BuiltIn>
      built_in;  ///< In the order of the model's meters, the windows and `profiled`.
  std::vector<Window> windows;
  std::vector<SourceText> asked_figures;  ///< The scenario's `profile`.
  /// Those, and the figures that expressions name. `Setup::add_profile` fills their slots.
  std::vector<ProfileMeasure> profiled;
  std::vector<Slot> profiled_slots;
  int passes = 1;
};

}  // namespace feelbench
