#pragma once

#include <array>
#include <cstdint>
#include <numbers>

#include "feelbench/world/grid.hpp"

namespace feelbench {

/// The steps to a cell's neighbours, clockwise on the map from the right. A direction is an index
/// into this list, so even ones are straight and odd ones diagonal.
inline constexpr std::array<Cell, 8> kSteps{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
inline constexpr int kNoDirection = 8;

constexpr bool is_diagonal(int direction) { return (direction & 1) != 0; }
/// `direction` after some eighths of a turn clockwise.
constexpr int turned(int direction, int eighths) { return (direction + eighths) & 7; }
constexpr double step_length(int direction) {
  return is_diagonal(direction) ? std::numbers::sqrt2 : 1;
}
constexpr Cell stepped(Cell from, int direction, int count = 1) {
  return {from.x + kSteps[direction].x * count, from.y + kSteps[direction].y * count};
}

/// The direction whose parts have the signs of `offset`; `kNoDirection` for zero.
constexpr int direction_towards(Cell offset) {
  constexpr std::array<std::uint8_t, 9> kBySigns{5, 6, 7, 4, kNoDirection, 0, 3, 2, 1};
  const auto side = [](int x) { return 1 + static_cast<int>(x > 0) - static_cast<int>(x < 0); };
  return kBySigns[3 * side(offset.y) + side(offset.x)];
}

/// When a diagonal step may cut a corner. The value is how many of the two cells beside it may be
/// walls.
enum class Corners : std::uint8_t { never, one_wall, always };

/// Which steps are allowed.
struct StepRules {
  bool diagonals = true;
  Corners corners = Corners::never;

  constexpr bool operator==(const StepRules&) const = default;
};

/// Whether the walls and the rules allow a step out of `from`.
inline bool can_step(const Grid& grid, StepRules rules, Cell from, int direction) {
  const Cell to = stepped(from, direction);
  if (!grid.is_open(to)) return false;
  if (!is_diagonal(direction)) return true;
  const int walls = static_cast<int>(!grid.is_open({to.x, from.y})) +
                    static_cast<int>(!grid.is_open({from.x, to.y}));
  return rules.diagonals && walls <= static_cast<int>(rules.corners);
}

/// Fails unless the cell is open. `role` reads like "the start".
inline void require_open(const Grid& grid, Cell cell, std::string_view role, const Place& place) {
  if (!grid.contains(cell)) {
    fail(place, "{} ({}, {}) is outside the map, whose columns are 0 to {} and rows 0 to {}", role,
         cell.x, cell.y, grid.width() - 1, grid.height() - 1);
  }
  if (!grid.is_open(cell)) fail(place, "{} ({}, {}) is in a wall", role, cell.x, cell.y);
}

}  // namespace feelbench
