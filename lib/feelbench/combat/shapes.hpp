#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "feelbench/geometry/box.hpp"

namespace feelbench {

/// Forward, up and sideways for a facing. In 2D, up is the normal that does not point down, so a
/// fighter who turns round is mirrored.
using Stance = std::array<Vec3, 3>;
Stance stance_of(double facing, int dims);

constexpr Vec3 to_world(const Stance& stance, Vec3 local) {
  return stance[0] * local.x + stance[1] * local.y + stance[2] * local.z;
}

/// A box that has been turned with its actor.
struct TurnedBox {
  [[nodiscard]] Box bounds() const;
  /// Boundaries included.
  [[nodiscard]] bool meets(const TurnedBox& other) const;
  /// How far along a unit `direction` a ray first touches it; 0 from inside.
  [[nodiscard]] std::optional<double> ray_distance(Vec3 from, Vec3 direction) const;

  Vec3 centre;
  Vec3 half;
  Stance axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

}  // namespace feelbench
