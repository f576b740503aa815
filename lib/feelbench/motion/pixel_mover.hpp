#pragma once

#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

struct PixelSettings {
  void derive() {}

  double corner_correction = 4;
  double step_height = 0;
};

/// Moves by whole pixels, one axis at a time, and keeps what is left for the next move. A part of
/// `vel` becomes 0 when a solid stops the move along its axis.
class PixelMover final : public TunedMover<PixelSettings> {
 public:
  static constexpr std::string_view kName = "pixel";
  static constexpr std::string_view kMeaning =
      "Moves by whole pixels, one axis at a time, and keeps the remainder.";

  [[nodiscard]] MoverTraits traits() const override {
    return {.collides = true, .corrects_vel = true, .whole_pixels = true};
  }
  PixelMover() : TunedMover(false) { pixel_ = 1; }
  void declare(Fields& mover) override;
  void allocate(Builder& builder, Actor& actor) override;
  [[nodiscard]] double clearance(const State& /*state*/) const override { return 0; }
  [[nodiscard]] double touching_gap(const State& /*state*/) const override { return pixel_; }

 private:
  void resolve(State& state, MoveContext& context) const override;

  VecSlot remainder_;
};

}  // namespace feelbench
