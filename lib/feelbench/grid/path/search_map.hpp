#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "feelbench/world/grid_steps.hpp"

namespace feelbench::path {

/// A route's cost in fixed point. Whole numbers add exactly, so routes of equal cost tie exactly.
using Cost = std::int64_t;
inline constexpr Cost kUnreached = INT64_MAX;
/// One straight step on a grid whose ground all costs the same.
inline constexpr int kStepBits = 32;

/// A grid as every search needs it: the steps out of each cell, and the connected regions.
class SearchMap {
 public:
  SearchMap(Grid grid, StepRules rules);

  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] StepRules rules() const { return rules_; }
  /// Whether all open ground costs the same.
  [[nodiscard]] bool uniform() const { return uniform_; }

  [[nodiscard]] int index(Cell cell) const { return cell.y * grid_.width() + cell.x; }
  [[nodiscard]] Cell cell(int index) const {
    return {index % grid_.width(), index / grid_.width()};
  }
  /// What a step adds to an index.
  [[nodiscard]] int stride(int direction) const { return strides_[direction]; }
  /// A bit for each direction in which a step is allowed.
  [[nodiscard]] unsigned moves(int index) const { return moves_[index]; }
  /// Whether some route joins two cells of the grid.
  [[nodiscard]] bool connected(Cell a, Cell b) const {
    return regions_[index(a)] != 0 && regions_[index(a)] == regions_[index(b)];
  }
  [[nodiscard]] int region_count() const { return region_count_; }

  /// A step's cost on the cheapest ground.
  [[nodiscard]] Cost least_step(int direction) const { return least_steps_[direction & 1]; }
  /// A step's length times the terrain cost of the cell that it enters.
  [[nodiscard]] Cost step_cost(Cell to, int direction) const {
    return static_cast<Cost>(grid_.cost(to) * scales_[direction & 1]);
  }
  /// The cost of covering `offset` with no walls, on the cheapest ground.
  [[nodiscard]] Cost estimate(Cell offset) const {
    const Cost across = std::abs(offset.x);
    const Cost down = std::abs(offset.y);
    return (across + down) * least_steps_[0] - std::min(across, down) * diagonal_saving_;
  }
  /// In plain steps.
  [[nodiscard]] double to_steps(Cost cost) const { return static_cast<double>(cost) / scales_[0]; }

 private:
  void find_moves();
  void find_regions();
  void choose_scale();

  Grid grid_;
  StepRules rules_;
  bool uniform_ = true;
  std::array<int, 8> strides_{};
  std::vector<std::uint8_t> moves_;
  std::vector<int> regions_;  ///< From 1; 0 for walls.
  int region_count_ = 0;
  std::array<double, 2> scales_{};  ///< Straight, then diagonal.
  std::array<Cost, 2> least_steps_{};
  Cost diagonal_saving_ = 0;
};

}  // namespace feelbench::path
