#pragma once

#include "feelbench/cameras/smoothing/smoothing.hpp"

namespace feelbench {

class LerpSmoothing final : public CameraSmoothing {
 public:
  static constexpr std::string_view kName = "lerp";
  static constexpr std::string_view kMeaning =
      "Unity's Lerp(camera, goal, rate * dt), which never passes the goal.";

  void declare(Fields& smoothing) override {
    declare_tuning(smoothing, "rate", 5, "1/s", "A frame closes rate * dt of the gap.");
  }

  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& /*velocity*/, double dt,
                             State& /*state*/) const override {
    return by_axis([&](int axis) {
      const double share = tuning[axis] * dt;
      return share < 1 ? lerp(from[axis], goal[axis], share) : goal[axis];
    });
  }
};

}  // namespace feelbench
