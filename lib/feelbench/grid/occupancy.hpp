#pragma once

#include <optional>

#include "feelbench/state/layout.hpp"
#include "feelbench/world/grid.hpp"

namespace feelbench {

/// Which actor holds which cells: the one that it stands in, and the one that it is stepping to. It
/// is a hash table in the state, whose size follows the number of actors and not the grid's. It
/// only mirrors what the movers know, so it belongs to no actor's region.
class Occupancy {
 public:
  void allocate(Layout& layout, int actors);

  void hold(State& state, int actor, Cell from, Cell to) const;
  /// The holder of a cell, if there is one besides `asker`.
  [[nodiscard]] std::optional<int> holder(const State& state, Cell cell, int asker) const;

 private:
  static constexpr int kEnd = -1;
  static constexpr Cell kNowhere{-1, -1};

  struct Claim {
    Cell cell = kNowhere;
    int next = kEnd;
  };

  [[nodiscard]] std::size_t chain_of(Cell cell) const;
  void move_claim(State& state, int claim, Cell cell) const;

  Block<Claim> claims_;  ///< Two for each actor.
  Block<int> chains_;
  std::size_t mask_ = 0;
};

}  // namespace feelbench
