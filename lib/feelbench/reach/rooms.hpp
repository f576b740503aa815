#pragma once

#include <cstdint>
#include <vector>

#include "feelbench/world/world.hpp"

namespace feelbench::reach {

/// The parts of a 2D level that fixed boxes wall off from each other, such as its inside and its
/// roof. Where the level is too large to tell, all is one room.
class Rooms {
 public:
  Rooms() = default;
  /// A gap narrower than `cell` may count as closed.
  Rooms(const World& world, const Box& bounds, double cell);

  /// 0 within a wall or beyond the bounds.
  [[nodiscard]] std::uint32_t at(Vec3 point) const;

 private:
  void flood(std::size_t first, std::uint32_t room);

  Vec3 origin_;
  double cell_ = 1;
  std::size_t width_ = 0;
  std::vector<std::uint32_t> rooms_;
};

}  // namespace feelbench::reach
