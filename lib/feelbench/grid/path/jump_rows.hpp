#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "feelbench/grid/path/workspace.hpp"

namespace feelbench::path {

struct Jump;

/// Jump Point Search that finds its jumps by scanning bit-packed rows, 56 cells at a time. It takes
/// one byte a cell.
class JumpRows {
 public:
  /// `map` must suit a jump search, and outlive this.
  explicit JumpRows(const SearchMap& map);

  const Route& find(Cell start, Cell goal, Workspace& workspace) const;

  // What `JumpSearch` asks for.
  [[nodiscard]] Jump straight(Cell from, int direction) const;
  template <class Visit>
  int diagonal(Cell from, int direction, const Visit& visit) const;

 private:
  /// The map turned so that one straight direction runs along its rows, towards higher bits.
  struct Rows {
    [[nodiscard]] std::int64_t bit(Cell cell) const { return origin + offset(cell); }
    [[nodiscard]] std::int64_t offset(Cell step) const { return step.x * per_x + step.y * per_y; }
    /// The line that starts by entering the cell of that bit.
    [[nodiscard]] Jump scan(std::int64_t first) const;

    std::int64_t origin = 0;
    std::int64_t per_x = 0;
    std::int64_t per_y = 0;
    std::vector<std::uint8_t> stops;  ///< Walls, jump points, and a wall after each row.
    std::vector<std::uint8_t> jump_points;
  };

  [[nodiscard]] Rows pack(int direction) const;

  const SearchMap& map_;
  std::array<Rows, 4> rows_;
};

}  // namespace feelbench::path
