#pragma once

#include <algorithm>

#include "feelbench/base/vec.hpp"

namespace feelbench {

constexpr Vec3 lowest_parts(Vec3 a, Vec3 b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
constexpr Vec3 highest_parts(Vec3 a, Vec3 b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// An axis-aligned box, boundary included. In 2D both `z` are 0.
struct Box {
  Vec3 min;
  Vec3 max;

  [[nodiscard]] constexpr Vec3 centre() const { return (min + max) * 0.5; }
  [[nodiscard]] constexpr Vec3 size() const { return max - min; }
  [[nodiscard]] constexpr Box moved(Vec3 offset) const { return {min + offset, max + offset}; }
  [[nodiscard]] constexpr Box grown(Vec3 by) const { return {min - by, max + by}; }
  [[nodiscard]] constexpr Box grown(double by) const { return grown({by, by, by}); }
  [[nodiscard]] constexpr Box joined(const Box& other) const {
    return {lowest_parts(min, other.min), highest_parts(max, other.max)};
  }
  [[nodiscard]] constexpr bool meets(const Box& other) const {
    return min.y <= other.max.y && other.min.y <= max.y && min.x <= other.max.x &&
           other.min.x <= max.x && min.z <= other.max.z && other.min.z <= max.z;
  }
  [[nodiscard]] constexpr bool contains(const Box& other) const {
    return min.x <= other.min.x && other.max.x <= max.x && min.y <= other.min.y &&
           other.max.y <= max.y && min.z <= other.min.z && other.max.z <= max.z;
  }
  constexpr bool operator==(const Box&) const = default;
};

}  // namespace feelbench
