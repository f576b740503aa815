#pragma once

#include <string>
#include <vector>

#include "feelbench/script/scope.hpp"

namespace feelbench {

/// The clocks behind the `since` calls of one actor, or of the rest of the scenario.
class Timers {
 public:
  /// What `since` gives until its condition first holds.
  static constexpr double kLongAgo = 1e9;

  struct Timer {
    script::Expression condition;
    Slot ticks = 0;  ///< Counted in whole ticks, so that six frames at 60 Hz are exactly 0.1 s.
    Slot seconds = 0;
  };

  /// Defines the script function `since`, whose state joins the region of `owner`.
  void define_since(script::Scope& scope, std::string owner);
  [[nodiscard]] const std::vector<Timer>& all() const { return timers_; }

  void sample(State& state) const {
    if (!timers_.empty()) advance(state);
  }

 private:
  void advance(State& state) const;

  std::vector<Timer> timers_;
};

}  // namespace feelbench
