#pragma once

#include <numbers>
#include "feelbench/cameras/smoothing/smoothing.hpp"

namespace feelbench {

class SpringSmoothing final : public CameraSmoothing {
 public:
  static constexpr std::string_view kName = "spring";
  static constexpr std::string_view kMeaning = "A critically damped spring.";

  void declare(Fields& smoothing) override {
    declare_tuning(smoothing, "half_life", 0.2, "s",
                   "The nominal half-life: from rest, 60% of a gap remains after it.");
  }

  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& velocity, double dt,
                             State& /*state*/) const override {
    return by_axis([&](int axis) {
      const double rate = 2 * std::numbers::ln2 / (tuning[axis] + 0.00001);
      const double gap = from[axis] - goal[axis];
      const double push = velocity[axis] + rate * gap;
      const double decay = rational_decay(rate * dt);
      velocity[axis] = decay * (velocity[axis] - rate * push * dt);
      return goal[axis] + decay * (gap + push * dt);
    });
  }
};

}  // namespace feelbench
