#pragma once

#include <string>

#include "feelbench/interaction/definition.hpp"
#include "feelbench/script/scope.hpp"

namespace feelbench::interact {

/// An effect's amount for one actor, whose class never changes.
class Amount {
 public:
  Amount() = default;
  Amount(const AmountDefinition& definition, Verb verb, const std::string& class_name,
         const script::Scope& scope);

  [[nodiscard]] double value(State& state) const {
    return computed_ ? computed_->evaluate(state) : fixed_;
  }
  /// As `value`, rounded down to a count.
  [[nodiscard]] double count(State& state) const { return whole_count(value(state)); }

  static double whole_count(double number) {
    // 100 * 1.15 comes out just under 115.
    constexpr double kRounding = 1e-9;
    return clamp(std::floor(number + kRounding), 0, static_cast<double>(kMostItems));
  }

 private:
  double fixed_ = 0;
  std::optional<script::Expression> computed_;
};

}  // namespace feelbench::interact
