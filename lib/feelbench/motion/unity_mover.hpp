#pragma once

#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

struct UnitySettings {
  void derive() { steep_below = maths::cos_degrees(slope_limit); }

  double slope_limit = 45;
  double step_offset = 0.3;
  double skin_width = 0.08;
  double min_move_distance = 0.001;

  double steep_below = 0;  ///< Of a normal's height.
};

/// PhysX's capsule controller, on which Unity's CharacterController is built: a pass up, a pass
/// sideways and a pass down. It never changes `vel`.
void move_as_unity(const UnitySettings& settings, MoveContext& context);

class UnityMover final : public TunedMover<UnitySettings> {
 public:
  static constexpr std::string_view kName = "unity";
  static constexpr std::string_view kMeaning =
      "PhysX's capsule controller, on which Unity's is built. It leaves vel alone.";

  [[nodiscard]] MoverTraits traits() const override {
    return {
        .collides = true,
        .grounding_advice = "A step's push must be longer than the mover's `min_move_distance`."};
  }
  UnityMover() : TunedMover(false) {}
  void declare(Fields& mover) override;
  [[nodiscard]] double clearance(const State& state) const override;

 private:
  void resolve(State& state, MoveContext& context) const override;
};

}  // namespace feelbench
