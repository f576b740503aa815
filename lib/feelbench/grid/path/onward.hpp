#pragma once

#include <array>
#include <cstdint>

#include "feelbench/grid/path/search_map.hpp"

// On uniform ground with eight neighbours and no corner cutting, one of the shortest routes takes
// its diagonal steps as early as it can. It leaves a straight line only just past the end of a
// wall, at a jump point. A search that follows only such routes has few directions to try.

namespace feelbench::path {

/// The directions in which such a route may go on, by the direction of its last step (or none) and
/// by the cell's moves.
inline constexpr auto kOnward = [] {
  std::array<std::array<std::uint8_t, 256>, 9> table{};
  for (unsigned moves = 0; moves < 256; ++moves) {
    table[kNoDirection][moves] = static_cast<std::uint8_t>(moves);
    for (int ahead = 0; ahead < 8; ++ahead) {
      unsigned onward = 1U << ahead;
      for (const int side : {1, -1}) {
        const unsigned slant = 1U << turned(ahead, side);
        const unsigned square = 1U << turned(ahead, 2 * side);
        const unsigned behind = 1U << turned(ahead, 3 * side);
        if (is_diagonal(ahead)) {
          onward |= slant;
        } else if ((moves & (square | behind)) == square) {
          onward |= slant | square;
        }
      }
      table[ahead][moves] = static_cast<std::uint8_t>(onward & moves);
    }
  }
  return table;
}();

/// Whether a cell with these moves is a jump point for a route that enters it by a straight step.
constexpr bool is_jump_point(unsigned moves, int direction) {
  return (kOnward[direction][moves] & ~(1U << direction)) != 0;
}

}  // namespace feelbench::path
