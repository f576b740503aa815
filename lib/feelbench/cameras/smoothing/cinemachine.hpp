#pragma once

#include "feelbench/cameras/smoothing/smoothing.hpp"

namespace feelbench {

class CinemachineSmoothing final : public CameraSmoothing {
 public:
  static constexpr std::string_view kName = "cinemachine";
  static constexpr std::string_view kMeaning =
      "Cinemachine's damper, which eases alike at any frame rate.";

  void declare(Fields& smoothing) override {
    declare_tuning(smoothing, "damping", 1, "s", "The time that closes 99% of a gap.");
  }

  [[nodiscard]] SmoothingTraits traits() const override { return {.cuts_on_teleport = false}; }

  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& /*velocity*/, double dt,
                             State& /*state*/) const override {
    return by_axis([&](int axis) {
      const double damping = tuning[axis];
      if (damping < kNegligible || std::abs(goal[axis] - from[axis]) < kNegligible)
        return goal[axis];
      if (dt < kNegligible) return from[axis];
      return lerp(from[axis], goal[axis], 1 - maths::exp(kLogOfOneHundredth * dt / damping));
    });
  }

 private:
  static constexpr double kNegligible = 0.0001;
  static constexpr double kLogOfOneHundredth = -4.605170185988091;
};

}  // namespace feelbench
