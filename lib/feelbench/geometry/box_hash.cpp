#include "feelbench/geometry/box_hash.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

double longest_side(const Box& box) {
  const Vec3 size = box.size();
  return std::max({size.x, size.y, size.z});
}

}  // namespace

void BoxHash::allocate(Layout& layout, std::size_t capacity) {
  dims_ = layout.dims();
  header_ = layout.scratch_block<Header>();
  buckets_ = layout.scratch_block<std::uint32_t>(std::bit_ceil(2 * capacity));
  next_ = layout.scratch_block<std::uint32_t>(capacity);
  cells_ = layout.scratch_block<Cell>(capacity);
  found_ = layout.scratch_block<std::uint32_t>(capacity);
}

BoxHash::Cell BoxHash::cell_of(Vec3 point, double cell) {
  const auto index = [&](double at) {
    const double cells = std::floor(at / cell);
    return static_cast<std::int64_t>(std::isnan(cells) ? 0 : clamp(cells, -1e15, 1e15));
  };
  return {index(point.x), index(point.y), index(point.z)};
}

std::uint32_t BoxHash::bucket_of(const Cell& cell) const {
  std::uint64_t mixed = 0;
  for (const std::int64_t part : cell) {
    mixed = (mixed + static_cast<std::uint64_t>(part)) * 0x9E3779B97F4A7C15ULL;
  }
  return static_cast<std::uint32_t>(mixed >> 32) & (buckets_.count - 1);
}

void BoxHash::build(State& state, std::span<const Box> boxes) const {
  constexpr std::size_t kFewBoxes = 8;
  Header& header = state[header_] = {};
  if (boxes.size() <= kFewBoxes) return;
  // Cells fit all but the giants, which every query visits, so one boss does not coarsen the grid.
  double total = 0;
  for (const Box& box : boxes) total += longest_side(box);
  const double giant = 8 * total / static_cast<double>(boxes.size());
  for (const Box& box : boxes) {
    if (longest_side(box) <= giant) header.cell = std::max(header.cell, longest_side(box));
  }
  if (header.cell == 0) return;
  const std::span<std::uint32_t> buckets = state.all(buckets_);
  std::fill(buckets.begin(), buckets.end(), 0);
  for (std::uint32_t index = 0; index < boxes.size(); ++index) {
    const Cell cell = state.all(cells_)[index] = cell_of(boxes[index].min, header.cell);
    std::uint32_t& head =
        longest_side(boxes[index]) <= giant ? buckets[bucket_of(cell)] : header.first_large;
    state.all(next_)[index] = head;
    head = index + 1;
  }
}

void BoxHash::update(State& state, std::span<const Box> boxes, std::uint32_t index) const {
  Header& header = state[header_];
  if (header.cell == 0) return;
  const std::span<std::uint32_t> next = state.all(next_);
  const auto unlink = [&](std::uint32_t* link) {
    while (*link != 0 && *link != index + 1) link = &next[*link - 1];
    if (*link == 0) return false;
    *link = next[index];
    return true;
  };
  Cell& cell = state.all(cells_)[index];
  if (!unlink(&state.all(buckets_)[bucket_of(cell)])) unlink(&header.first_large);
  cell = cell_of(boxes[index].min, header.cell);
  // Rounding makes a box a little larger in some places than in others.
  const bool fits = longest_side(boxes[index]) <= header.cell * (1 + 0x1p-21);
  std::uint32_t& head = fits ? state.all(buckets_)[bucket_of(cell)] : header.first_large;
  next[index] = head;
  head = index + 1;
}

std::span<const std::uint32_t> BoxHash::query(State& state, std::span<const Box> boxes,
                                              const Box& area) const {
  const Header& header = state[header_];
  const std::span<std::uint32_t> found = state.all(found_);
  std::size_t count = 0;
  const auto offer = [&](std::uint32_t index) {
    if (boxes[index].meets(area)) found[count++] = index;
  };
  Cell low{};
  Cell high{};
  double visits = kInfinity;
  if (header.cell > 0) {
    // A box is filed under its lowest corner, which may lie a cell before the area, or with
    // rounding a little more.
    const double back = header.cell * (1 + 0x1p-20);
    low = cell_of(area.min - Vec3{back, back, dims_ == 3 ? back : 0}, header.cell);
    high = cell_of(area.max, header.cell);
    visits = 1;
    for (int axis = 0; axis < 3; ++axis) visits *= static_cast<double>(high[axis] - low[axis] + 1);
  }
  if (visits > static_cast<double>(boxes.size())) {
    for (std::uint32_t index = 0; index < boxes.size(); ++index) offer(index);
    return found.first(count);
  }
  const std::span<const std::uint32_t> next = state.all(next_);
  for (std::uint32_t link = header.first_large; link != 0; link = next[link - 1]) offer(link - 1);
  for (Cell cell = low; cell[2] <= high[2]; ++cell[2]) {
    for (cell[1] = low[1]; cell[1] <= high[1]; ++cell[1]) {
      for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
        for (auto link = state.all(buckets_)[bucket_of(cell)]; link != 0; link = next[link - 1]) {
          // Comparing the arrays whole would call memcmp.
          const Cell& filed = state.all(cells_)[link - 1];
          if (filed[0] == cell[0] && filed[1] == cell[1] && filed[2] == cell[2]) offer(link - 1);
        }
      }
    }
  }
  std::sort(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(count));
  return found.first(count);
}

}  // namespace feelbench
