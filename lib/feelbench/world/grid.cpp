#include "feelbench/world/grid.hpp"

#include <cmath>

#include "feelbench/base/limits.hpp"

namespace feelbench {

Grid::Grid(std::int64_t width, std::int64_t height, const Place& place) {
  if (width < 1 || height < 1) fail(place, "a grid needs at least one row and one column");
  if (width > limits::kCells / height) {
    fail(place, "a grid of {} by {} has more than the limit of {} cells", width, height,
         limits::kCells);
  }
  width_ = static_cast<int>(width);
  height_ = static_cast<int>(height);
  open_.assign(static_cast<std::size_t>(width * height), 1);
}

void Grid::set_cost(Cell cell, double cost) {
  const bool open = cost != kWall;
  open_[index(cell)] = open ? 1 : 0;
  if (!open || (cost == 1 && costs_.empty())) return;
  costs_.resize(open_.size(), 1);
  costs_[index(cell)] = cost;
}

Vec3 Grid::position(double column, double row) const {
  Vec3 point = placement.origin;
  point.x += column * placement.cell_width;
  point[placement.dims - 1] += (height_ - row) * placement.cell_height;
  return point;
}

Vec3 Grid::coordinates(Vec3 point) const {
  const Vec3 offset = point - placement.origin;
  return {offset.x / placement.cell_width,
          height_ - offset[placement.dims - 1] / placement.cell_height};
}

Cell Grid::cell_at(Vec3 point) const {
  const auto whole = [](double x) { return std::abs(x) < 1e9 ? static_cast<int>(x) : -1; };
  const Vec3 at = coordinates(point);
  return {whole(std::floor(at.x)), whole(std::ceil(at.y) - 1)};
}

std::vector<Grid::Rectangle> Grid::merged_walls() const {
  std::vector<Rectangle> rectangles;
  // The rectangle that last began at each column. It grows while the same run of walls lies below.
  std::vector<std::size_t> latest(static_cast<std::size_t>(width_), size());
  for (int y = 0; y < height_; ++y) {
    for (int x = 0; x < width_; ++x) {
      if (is_open({x, y})) continue;
      const int first = x;
      while (x + 1 < width_ && !is_open({x + 1, y})) ++x;
      std::size_t& above = latest[static_cast<std::size_t>(first)];
      if (above < rectangles.size() && rectangles[above].last == Cell{x, y - 1}) {
        rectangles[above].last.y = y;
      } else {
        above = rectangles.size();
        rectangles.push_back({{first, y}, {x, y}});
      }
    }
  }
  return rectangles;
}

}  // namespace feelbench
