#pragma once

#include <optional>

#include "feelbench/world/world.hpp"

// Where a character can start in a 3D world.

namespace feelbench::meshes {

struct Footing {
  Vec3 feet;
  Vec3 heading;  ///< The level direction in which the ground goes on furthest.
};

/// The gentle ground nearest to `wanted` that holds all of a body of this `size` and has `headroom`
/// above it. Ground straight under `wanted` counts as at it. Empty if there is none.
std::optional<Footing> find_footing(const World& world, Vec3 wanted, Vec3 size, double headroom);

}  // namespace feelbench::meshes
