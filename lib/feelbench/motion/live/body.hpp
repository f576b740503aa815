#pragma once

#include <span>
#include <vector>

#include "feelbench/motion/live/neighbourhood.hpp"
#include "feelbench/motion/rigid/box2d_step.hpp"
#include "feelbench/motion/rigid/physx_step.hpp"
#include "feelbench/motion/unity_mover.hpp"

namespace feelbench::live {

/// What one move did.
struct Moved {
  Vec3 shift;
  Vec3 velocity;
  bool floor = false;
  bool wall = false;
  bool ceiling = false;
  std::vector<Meeting> met{};
  std::vector<ColliderId> own{};  ///< The body's collider in each meeting.
};

/// Moves colliders through a live scene with the `unity` or the `rigid` mover. It says where they
/// go, and the caller puts them there.
class LiveBody {
 public:
  Moved move_character(LiveScene& scene, ColliderId own, Layers mask, const UnitySettings& settings,
                       Vec3 motion);
  /// `velocity` is from `free_velocity`. `placed` says that something else has moved the body since
  /// its last step.
  Moved step_rigid(LiveScene& scene, std::span<const ColliderId> own, Layers mask,
                   RigidSettings settings, Vec3 velocity, double dt, bool placed);

 private:
  void cover(LiveScene& scene, std::span<const ColliderId> own, Layers mask, double reach,
             bool solids_move);
  [[nodiscard]] Moved outcome(const MoveContext& context, Vec3 origin) const;

  Neighbourhood near_;
  Box2dMemory box2d_;
  PhysxMemory physx_;
  std::optional<Vec3> last_start_;
};

/// The velocity with which a rigid body sets out on a step.
Vec3 free_velocity(int dims, const RigidSettings& settings, Vec3 velocity, Vec3 acceleration,
                   double dt);

}  // namespace feelbench::live
