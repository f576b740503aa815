#pragma once

#include <string>

#include "feelbench/interaction/definition.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench::interact {

/// What is left in a node, and how it grows back.
class Stock {
 public:
  /// Starts full, and makes the channel `NODE.stock`.
  Stock(Layout& layout, const std::string& node, const StockDefinition& definition);

  [[nodiscard]] double left(const State& state) const { return state[left_]; }
  /// `count` must be no more than is left.
  void take(State& state, double count, Ticks at) const;
  /// Adds all the growth that is due by the state's time.
  void grow(State& state) const;

 private:
  double size_;
  Ticks period_;
  double growth_;
  bool waits_until_empty_;
  Slot left_;
  Block<Ticks> next_growth_;
};

}  // namespace feelbench::interact
