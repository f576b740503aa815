#pragma once

#include "feelbench/motion/godot_settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

/// Godot 4's `move_and_slide`, on Godot Physics. It changes `vel` as Godot does.
class GodotMover final : public TunedMover<GodotSettings> {
 public:
  GodotMover() : TunedMover(true) {}
  void declare(Fields& mover) override { settings_.declare(mover, tunables_); }
  [[nodiscard]] double clearance(const State& /*state*/) const override { return 0; }
  [[nodiscard]] double touching_gap(const State& state) const override;

 private:
  void resolve(State& state, Passage& passage) const override;
};

}  // namespace feelbench
