#include "feelbench/grid/path/jump_rows.hpp"

#include <bit>
#include <cstring>

#include "feelbench/grid/path/jump_search.hpp"

namespace feelbench::path {
namespace {

static_assert(std::endian::native == std::endian::little);

/// How many bits one load is sure to give, wherever in a byte it starts.
constexpr int kWindow = 56;

/// At least `kWindow` bits from `first` on, then zeros.
std::uint64_t window(const std::vector<std::uint8_t>& bits, std::int64_t first) {
  std::uint64_t word = 0;
  std::memcpy(&word, bits.data() + (first >> 3), sizeof word);
  return word >> (first & 7);
}

}  // namespace

JumpRows::JumpRows(const SearchMap& map) : map_(map), rows_{pack(0), pack(2), pack(4), pack(6)} {}

JumpRows::Rows JumpRows::pack(int direction) const {
  const Grid& grid = map_.grid();
  const Cell step = kSteps[direction];
  const bool level = step.y == 0;
  const std::int64_t length = level ? grid.width() : grid.height();
  const std::int64_t count = level ? grid.height() : grid.width();
  Rows rows;
  rows.origin = step.x + step.y < 0 ? length - 1 : 0;
  rows.per_x = level ? step.x : length + 1;
  rows.per_y = level ? length + 1 : step.y;
  const auto bytes = static_cast<std::size_t>((length + 1) * count / 8) + sizeof(std::uint64_t);
  rows.stops.assign(bytes, 0xFF);
  rows.jump_points.assign(bytes, 0);
  for (int y = 0; y < grid.height(); ++y) {
    for (int x = 0; x < grid.width(); ++x) {
      if (!grid.is_open({x, y})) continue;
      const std::int64_t bit = rows.bit({x, y});
      const bool jump_point = is_jump_point(map_.moves(map_.index({x, y})), direction);
      (jump_point ? rows.jump_points : rows.stops)[bit >> 3] ^= 1U << (bit & 7);
    }
  }
  return rows;
}

inline Jump JumpRows::Rows::scan(std::int64_t first) const {
  std::int64_t at = first;
  std::uint64_t ahead = window(stops, at);
  while (ahead == 0) ahead = window(stops, at += kWindow);
  const bool jump_point = (ahead & (0 - ahead) & window(jump_points, at)) != 0;
  return {static_cast<int>(at - first) + std::countr_zero(ahead) + static_cast<int>(jump_point),
          jump_point};
}

inline Jump JumpRows::straight(Cell from, int direction) const {
  const Rows& rows = rows_[direction / 2];
  return rows.scan(rows.bit(from) + 1);
}

template <class Visit>
int JumpRows::diagonal(Cell from, int direction, const Visit& visit) const {
  const int left = turned(direction, -1);
  const int right = turned(direction, 1);
  const Rows& left_rows = rows_[left / 2];
  const Rows& right_rows = rows_[right / 2];
  const std::int64_t left_step = left_rows.offset(kSteps[direction]);
  const std::int64_t right_step = right_rows.offset(kSteps[direction]);
  const int stride = map_.stride(direction);
  std::int64_t left_bit = left_rows.bit(from) + 1;
  std::int64_t right_bit = right_rows.bit(from) + 1;
  int index = map_.index(from);
  int steps = 0;
  do {
    ++steps;
    index += stride;
    const Jump to_left = left_rows.scan(left_bit += left_step);
    if (to_left.to_jump_point) visit(steps, left, to_left.steps);
    const Jump to_right = right_rows.scan(right_bit += right_step);
    if (to_right.to_jump_point) visit(steps, right, to_right.steps);
  } while ((map_.moves(index) >> direction & 1U) != 0);
  return steps;
}

const Route& JumpRows::find(Cell start, Cell goal, Workspace& workspace) const {
  return JumpSearch(map_, *this, goal, workspace).run(start);
}

}  // namespace feelbench::path
