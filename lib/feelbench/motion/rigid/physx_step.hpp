#pragma once

#include <array>
#include <cstdint>

#include "feelbench/motion/rigid/surroundings.hpp"

namespace feelbench {

/// What PhysX carries from one step to the next. It has no padding.
struct PhysxMemory {
  struct Touch {
    ShapeId shape = kNoShape;
    std::uint32_t sticks = 0;  ///< 1 while friction has held since the feet were at `anchor`.
    Vec3 normal;
    Vec3 anchor;  ///< Less the solid's offset.
  };

  std::uint64_t touch_count = 0;
  std::array<Touch, kMostRigidContacts> touches{};
};

/// The velocity with which PhysX begins a step.
Vec3 physx_velocity(const RigidSettings& settings, Vec3 vel, Vec3 acceleration, double dt);
/// The rest of a step of PhysX 4.1 with its default solver and patch friction, for one body that
/// cannot turn. `placed` says that a script has moved the body since the last.
void physx_step(const RigidSettings& settings, MoveContext& context, Surroundings& surroundings,
                PhysxMemory& memory, bool placed);

}  // namespace feelbench
