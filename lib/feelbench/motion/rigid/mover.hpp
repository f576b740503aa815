#pragma once

#include <cstdint>
#include <string_view>

#include "feelbench/motion/rigid/box2d_step.hpp"
#include "feelbench/motion/rigid/physx_step.hpp"

namespace feelbench {

/// A dynamic body that cannot turn, as Unity's rigid bodies are: Box2D's in 2D, PhysX's in 3D. It
/// applies gravity itself, and gives scripts `add_force` and `add_impulse`.
class RigidMover final : public TunedMover<RigidSettings> {
 public:
  static constexpr std::string_view kName = "rigid";
  static constexpr std::string_view kMeaning =
      "A rigid body that cannot turn, with its own gravity: Box2D's in 2D, PhysX's in 3D.";

  RigidMover() : TunedMover(false) {}
  [[nodiscard]] MoverTraits traits() const override {
    return {.collides = true, .corrects_vel = true, .integrates = true};
  }
  void declare(Fields& mover) override { declare_rigid_settings(mover, tunables_); }
  void allocate(Builder& builder, Actor& actor) override;
  void halt(State& state) const override;
  [[nodiscard]] double clearance(const State& state) const override;
  [[nodiscard]] double touching_gap(const State& state) const override;
  [[nodiscard]] double resting_gap(const State& state) const override;
  [[nodiscard]] bool is_stoppable(const State& state) const override;
  [[nodiscard]] Vec3 next_velocity(const State& state, double dt) const override;

 private:
  /// The feet before and after the last step.
  struct LastStep {
    Vec3 from;
    Vec3 to;
    std::uint64_t taken = 0;
  };

  void resolve(State& state, MoveContext& context) const override;
  void pass_through(State& state, MoveContext& context) const override;
  /// With gravity, damping, and the forces and impulses that scripts have added.
  [[nodiscard]] Vec3 accelerated(const RigidSettings& settings, const State& state, Vec3 vel,
                                 double dt) const;
  void define_functions(Builder& builder, const Actor& actor) const;

  const World* world_ = nullptr;
  bool planar_ = false;
  VecSlot force_;
  VecSlot impulse_;  ///< In 3D, where one waits for the step.
  VecSlot floor_velocity_;
  Block<LastStep> last_step_;
  Block<Box2dMemory> box2d_;
  Block<PhysxMemory> physx_;
};

}  // namespace feelbench
