#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "feelbench/grid/path/workspace.hpp"

namespace feelbench::path {

struct Jump;

/// JPS+: Jump Point Search with every jump worked out beforehand. It takes 16 bytes a cell.
class JumpTable {
 public:
  /// The widest and highest map that a table can describe.
  static constexpr int kLongestSide = 32767;

  /// `map` must suit a jump search, and outlive this.
  explicit JumpTable(const SearchMap& map);

  const Route& find(Cell start, Cell goal, Workspace& workspace) const;

  // What `JumpSearch` asks for.
  [[nodiscard]] Jump straight(Cell from, int direction) const;
  template <class Visit>
  int diagonal(Cell from, int direction, const Visit& visit) const;

 private:
  void fill(int direction);
  [[nodiscard]] Jump jump(int index, int direction) const;

  const SearchMap& map_;
  /// For each cell and direction: twice the steps, plus 1 if they end at a jump point. A diagonal's
  /// jump point is a cell from which a straight line finds one.
  std::vector<std::array<std::uint16_t, 8>> jumps_;
};

}  // namespace feelbench::path
