#pragma once

#include "feelbench/cameras/smoothing/smoothing.hpp"

namespace feelbench {

class SmoothDampSmoothing final : public CameraSmoothing {
 public:
  static constexpr std::string_view kName = "smooth_damp";
  static constexpr std::string_view kMeaning = "Unity's SmoothDamp.";

  void declare(Fields& smoothing) override {
    declare_tuning(smoothing, "smooth_time", 0.3, "s",
                   "Roughly how far behind a steady target the camera runs.");
    smoothing.key("max_speed", "The speed limit; none unless given.")
        .per_axis(max_speed_, at_least(0, "length/s"));
    Setting vector =
        smoothing.key("as_vector", "Smooths all axes at once, as Vector3.SmoothDamp does.");
    vector.flag(as_vector_);
    for (int axis = 1; axis < smoothing.dims(); ++axis) {
      vector.check(!as_vector_ || (tuning[axis] == tuning.x && max_speed_[axis] == max_speed_.x),
                   "needs one smooth_time and one max_speed for all axes");
    }
  }

  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& velocity, double dt,
                             State& /*state*/) const override {
    if (as_vector_) return smooth_damp(from, goal, velocity, tuning.x, max_speed_.x, dt);
    return by_axis([&](int axis) {
      return smooth_damp(from[axis], goal[axis], velocity[axis], tuning[axis], max_speed_[axis],
                         dt);
    });
  }

 private:
  Vec3 max_speed_{kInfinity, kInfinity, kInfinity};
  bool as_vector_ = false;
};

}  // namespace feelbench
