#pragma once

#include "feelbench/motion/solid_mover.hpp"
#include "feelbench/motion/unreal/move.hpp"

namespace feelbench {

/// The walking and falling of Unreal's CharacterMovementComponent, after Epic's documentation.
/// Scripts steer it with `add_movement_input`, `jump` and `stop_jumping`.
class UnrealMover final : public TunedMover<unreal::Settings> {
 public:
  static constexpr std::string_view kName = "unreal";
  static constexpr std::string_view kMeaning =
      "Unreal's CharacterMovementComponent, which accelerates, brakes, jumps and falls by itself. "
      "Its default lengths keep their size in any unit, at 16 px to a metre.";

  UnrealMover() : TunedMover(false) {}
  [[nodiscard]] MoverTraits traits() const override {
    return {.collides = true, .corrects_vel = true, .integrates = true};
  }
  void declare(Fields& mover) override { unreal::declare_settings(mover, tunables_); }
  void allocate(Builder& builder, Actor& actor) override;
  void fit_body(BodySettings& body) const override;
  void halt(State& state) const override;
  [[nodiscard]] Vec3 next_velocity(const State& state, double dt) const override;
  [[nodiscard]] double clearance(const State& /*state*/) const override {
    return tunables_.declared.skin();
  }
  [[nodiscard]] double touching_gap(const State& /*state*/) const override {
    return tunables_.declared.highest_hover();
  }

 private:
  void define_functions(Builder& builder, const Actor& actor) const;
  void resolve(State& state, MoveContext& context) const override;
  void pass_through(State& state, MoveContext& context) const override;
  [[nodiscard]] Vec3 input(const State& state) const {
    return clamp_length(level_part(state.get(input_)), 1);
  }
  /// Takes what scripts have asked for since the last move, and starts any jump.
  unreal::Character begin(State& state, const unreal::Settings& settings,
                          MoveContext& context) const;
  void end(State& state, const unreal::Character& character) const;

  BodySlots slots_;
  VecSlot input_;
  Slot jump_asked_ = 0;
  Slot jump_held_ = 0;
  Slot jump_count_ = 0;
  Slot jump_left_ = 0;
  Slot floor_rise_ = 0;
  Slot has_moved_ = 0;
};

}  // namespace feelbench
