#pragma once

#include "feelbench/cameras/smoothing/smoothing.hpp"

namespace feelbench {

class GodotSmoothing final : public CameraSmoothing {
 public:
  static constexpr std::string_view kName = "godot";
  static constexpr std::string_view kMeaning =
      "Camera2D's position smoothing, which overshoots once speed * dt passes 1.";

  void declare(Fields& smoothing) override {
    declare_tuning(smoothing, "speed", 5, "1/s", "A frame closes speed * dt of the gap.");
  }

  [[nodiscard]] SmoothingTraits traits() const override {
    return {.overshoots = true,
            .chases_anchor = true,
            .ignores_bounds = true,
            .cuts_on_teleport = false};
  }

  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& /*velocity*/, double dt,
                             State& /*state*/) const override {
    return by_axis([&](int axis) { return lerp(from[axis], goal[axis], tuning[axis] * dt); });
  }
};

}  // namespace feelbench
