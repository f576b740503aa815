#pragma once

#include <array>
#include <cstdint>

#include "feelbench/motion/rigid/surroundings.hpp"

namespace feelbench {

/// What Box2D carries from one step to the next. It has no padding.
struct Box2dMemory {
  /// The changes of velocity that one contact point gave, from which the next step starts.
  struct Impulse {
    double normal = 0;
    double tangent = 0;
  };
  struct Touch {
    ShapeId shape = kNoShape;
    std::uint32_t count = 0;
    std::array<std::uint32_t, 2> features{};
    std::array<Impulse, 2> impulses{};
  };

  double dt = 0;
  /// Box2D looks for new neighbours only when the feet leave this box.
  Box roaming{{1, 1, 1}, {0, 0, 0}};
  std::uint32_t touch_count = 0;
  std::uint32_t neighbour_count = 0;
  std::array<Touch, kMostRigidContacts> touches{};
  /// Newest first, which is the order in which their contacts are solved.
  std::array<ShapeId, 2 * kMostRigidContacts> neighbours{};
};

/// The velocity with which Box2D begins a step.
Vec3 box2d_velocity(const RigidSettings& settings, Vec3 vel, Vec3 acceleration, double dt);
/// Box2D slows a body that would go over 2 m in one step.
Vec3 box2d_limited(const RigidSettings& settings, Vec3 vel, double dt);
/// The rest of a step of Box2D 2.4.1, for one body that cannot turn.
void box2d_step(const RigidSettings& settings, MoveContext& context, Surroundings& surroundings,
                Box2dMemory& memory, bool placed);

}  // namespace feelbench
