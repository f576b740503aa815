#include "feelbench/grid/path/search_map.hpp"

#include <bit>
#include <utility>

namespace feelbench::path {
namespace {

/// The allowed steps for each pattern of open neighbours, a bit for each direction in both.
std::array<std::uint8_t, 256> moves_by_neighbours(StepRules rules) {
  std::array<std::uint8_t, 256> table{};
  Grid around(3, 3);
  const Cell middle{1, 1};
  for (unsigned open = 0; open < table.size(); ++open) {
    for (int direction = 0; direction < 8; ++direction) {
      around.set_cost(stepped(middle, direction), (open >> direction & 1U) != 0 ? 1 : Grid::kWall);
    }
    for (int direction = 0; direction < 8; ++direction) {
      if (can_step(around, rules, middle, direction)) table[open] |= 1U << direction;
    }
  }
  return table;
}

}  // namespace

SearchMap::SearchMap(Grid grid, StepRules rules) : grid_(std::move(grid)), rules_(rules) {
  for (int direction = 0; direction < 8; ++direction)
    strides_[direction] = index(kSteps[direction]);
  find_moves();
  find_regions();
  choose_scale();
}

void SearchMap::find_moves() {
  const std::array<std::uint8_t, 256> table = moves_by_neighbours(rules_);
  moves_.assign(grid_.size(), 0);
  for (int y = 0; y < grid_.height(); ++y) {
    const auto open = [&](int x, int down, unsigned bit) {
      return static_cast<unsigned>(grid_.is_open({x, y + down})) << bit;
    };
    for (int x = 0; x < grid_.width(); ++x) {
      if (!grid_.is_open({x, y})) continue;
      moves_[index({x, y})] =
          table[open(x + 1, 0, 0) | open(x + 1, 1, 1) | open(x, 1, 2) | open(x - 1, 1, 3) |
                open(x - 1, 0, 4) | open(x - 1, -1, 5) | open(x, -1, 6) | open(x + 1, -1, 7)];
    }
  }
}

void SearchMap::find_regions() {
  // A diagonal step joins nothing that straight ones do not, unless it passes between two walls.
  const unsigned joining = rules_.corners == Corners::always ? 0xFFU : 0x55U;
  regions_.assign(grid_.size(), 0);
  std::vector<int> pending;
  for (int first = 0; first < static_cast<int>(regions_.size()); ++first) {
    if (regions_[first] != 0 || !grid_.is_open(cell(first))) continue;
    regions_[first] = ++region_count_;
    pending.push_back(first);
    while (!pending.empty()) {
      const int at = pending.back();
      pending.pop_back();
      for (unsigned left = moves_[at] & joining; left != 0; left &= left - 1) {
        const int next = at + strides_[std::countr_zero(left)];
        if (regions_[next] != 0) continue;
        regions_[next] = region_count_;
        pending.push_back(next);
      }
    }
  }
}

void SearchMap::choose_scale() {
  double least = Grid::kMostCost;
  double most = 0;
  double total = 0;
  for (int y = 0; y < grid_.height(); ++y) {
    for (int x = 0; x < grid_.width(); ++x) {
      const double cost = grid_.cost({x, y});
      if (cost == Grid::kWall) continue;
      least = std::min(least, cost);
      most = std::max(most, cost);
      total += cost;
    }
  }
  uniform_ = most <= least;
  // A route enters each cell once at most, so the second bound keeps every sum from overflowing.
  const double scale =
      std::min(static_cast<double>(Cost{1} << kStepBits) / least, 0x1p60 / std::max(total, least));
  for (int direction = 0; direction < 2; ++direction) {
    scales_[direction] = scale * step_length(direction);
    least_steps_[direction] = static_cast<Cost>(least * scales_[direction]);
  }
  if (rules_.diagonals) diagonal_saving_ = 2 * least_steps_[0] - least_steps_[1];
}

}  // namespace feelbench::path
