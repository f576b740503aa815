#include "feelbench/reach/rooms.hpp"

#include <algorithm>

namespace feelbench::reach {
namespace {

constexpr double kMostCells = 4e6;
constexpr std::uint32_t kUnvisited = UINT32_MAX;

}  // namespace

Rooms::Rooms(const World& world, const Box& bounds, double cell)
    : origin_(bounds.min), cell_(cell) {
  const Vec3 size = bounds.size() / cell + Vec3{1, 1};
  if (size.x * size.y > kMostCells) return;
  width_ = static_cast<std::size_t>(size.x);
  const auto height = static_cast<std::size_t>(size.y);
  rooms_.assign(width_ * height, kUnvisited);
  for (ShapeId id = 0; id < world.solids().size(); ++id) {
    const Shape& shape = world.solids()[id];
    if (shape.form != Form::box || world.solids().moves(id) ||
        world.definition().solids[id].one_way)
      continue;
    // The first cell whose centre is past a point.
    const auto after = [&](Vec3 point, int axis, std::size_t count) {
      const double index = std::ceil((point[axis] - origin_[axis]) / cell - 0.5);
      return static_cast<std::size_t>(clamp(index, 0, static_cast<double>(count)));
    };
    const std::size_t left = after(shape.bounds.min, 0, width_);
    const std::size_t right = after(shape.bounds.max, 0, width_);
    for (std::size_t y = after(shape.bounds.min, 1, height); y < after(shape.bounds.max, 1, height);
         ++y)
      std::ranges::fill(std::span(rooms_).subspan(y * width_ + left, right - left), 0);
  }
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < rooms_.size(); ++i) {
    if (rooms_[i] == kUnvisited) flood(i, ++count);
  }
}

void Rooms::flood(std::size_t first, std::uint32_t room) {
  for (std::vector<std::size_t> open{first}; !open.empty();) {
    const std::size_t at = open.back();
    open.pop_back();
    if (at >= rooms_.size() || rooms_[at] != kUnvisited) continue;
    rooms_[at] = room;
    open.insert(open.end(), {at - width_, at + width_});
    if (at % width_ > 0) open.push_back(at - 1);
    if (at % width_ + 1 < width_) open.push_back(at + 1);
  }
}

std::uint32_t Rooms::at(Vec3 point) const {
  const Vec3 place = (point - origin_) / cell_;
  const auto width = static_cast<double>(width_);
  const double index = std::floor(place.y) * width + std::floor(place.x);
  const bool is_inside =
      place.x >= 0 && place.x < width && place.y >= 0 && index < static_cast<double>(rooms_.size());
  return is_inside ? rooms_[static_cast<std::size_t>(index)] : 0;
}

}  // namespace feelbench::reach
