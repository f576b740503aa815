#include "feelbench/world/levels/coverage.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/world/levels/polygons.hpp"

namespace feelbench::levels {

Coverage::Coverage(const Level& level, FunctionRef<bool(const Element&)> chosen, const Place& place)
    : cell_size_(level.cell_size) {
  Shapes shapes = footprints_of(level, chosen, place);
  for (const Polygon& polygon : shapes.polygons) shapes.boxes.push_back(bounds_of(polygon));
  const auto whole = [](double cells) {
    return static_cast<std::int64_t>(clamp(cells, -4e9, 4e9));
  };
  std::vector<Run> all;
  for (const Box& box : shapes.boxes) {
    const std::int64_t first_row = whole(std::floor(box.min.y / cell_size_.y));
    const std::int64_t end_row = whole(std::ceil(box.max.y / cell_size_.y));
    if (std::ssize(all) + end_row - first_row > 4 * limits::kLevelShapes) {
      fail(place, "the shapes of the level '{}' span more than the limit of {} rows", level.name,
           4 * limits::kLevelShapes);
    }
    for (std::int64_t row = first_row; row < end_row; ++row) {
      all.push_back({row, whole(std::floor(box.min.x / cell_size_.x)),
                     whole(std::ceil(box.max.x / cell_size_.x))});
    }
  }
  set_runs(std::move(all));
}

Coverage Coverage::flattened() const {
  Coverage flat = *this;
  for (Run& run : flat.runs_) run.row = 0;
  flat.set_runs(std::exchange(flat.runs_, {}));
  return flat;
}

void Coverage::set_runs(std::vector<Run> all) {
  std::sort(all.begin(), all.end(), [](const Run& a, const Run& b) {
    return std::tie(a.row, a.first) < std::tie(b.row, b.first);
  });
  for (const Run& run : all) {
    if (runs_.empty() || runs_.back().row != run.row || runs_.back().end < run.first) {
      runs_.push_back(run);
    }
    runs_.back().end = std::max(runs_.back().end, run.end);
  }
}

std::int64_t Coverage::cells() const {
  std::int64_t count = 0;
  for (const Run& run : runs_) count += run.end - run.first;
  return count;
}

std::int64_t Coverage::cells_outside(const Coverage& other) const {
  std::int64_t shared = 0;
  auto mine = runs_.begin();
  auto theirs = other.runs_.begin();
  while (mine != runs_.end() && theirs != other.runs_.end()) {
    if (mine->row == theirs->row) {
      shared += std::max<std::int64_t>(
          0, std::min(mine->end, theirs->end) - std::max(mine->first, theirs->first));
    }
    ++(std::tie(mine->row, mine->end) < std::tie(theirs->row, theirs->end) ? mine : theirs);
  }
  return cells() - shared;
}

bool Coverage::covers(Vec3 pixel) const {
  const auto row = static_cast<std::int64_t>(std::floor(pixel.y / cell_size_.y));
  const auto column = static_cast<std::int64_t>(std::floor(pixel.x / cell_size_.x));
  const auto run = std::partition_point(runs_.begin(), runs_.end(), [&](const Run& any) {
    return std::tie(any.row, any.end) <= std::tie(row, column);
  });
  return run != runs_.end() && run->row == row && run->first <= column;
}

}  // namespace feelbench::levels
