#pragma once

#include <cstdint>

#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// How a camera closes the gap to its goal.
struct CameraSmoothing {
  enum class Model : std::uint8_t { none, lerp, smooth_damp, cinemachine, spring, godot };

  void declare(Fields& smoothing);
  /// Where the camera is after one frame. `velocity` carries over between frames.
  [[nodiscard]] Vec3 advance(Vec3 from, Vec3 goal, Vec3& velocity, double dt) const;

  Model model = Model::none;
  std::string_view model_name = "none";
  std::string_view tuning_key;  ///< What the model calls `tuning`.
  Vec3 tuning;                  ///< For each axis, the model's rate or time.
  Vec3 max_speed{kInfinity, kInfinity, kInfinity};
  bool as_vector = false;
  bool along_view = false;

 private:
  [[nodiscard]] double advance_axis(int axis, double from, double goal, double& velocity,
                                    double dt) const;
};

}  // namespace feelbench
