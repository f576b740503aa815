#pragma once

#include "feelbench/base/random.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// Shake driven by trauma, a number from 0 to 1 that events raise and time lowers.
class CameraShake {
 public:
  struct Jolt {
    Vec3 offset;  ///< Across and up the screen.
    double roll = 0;
  };

  void declare(Fields& shake);
  /// The trauma after a frame in which events brought `added`.
  [[nodiscard]] double next_trauma(double trauma, double added, double dt) const;
  /// Depends on the time and not on the frame, so it looks the same at any frame rate.
  [[nodiscard]] Jolt at(double seconds, double trauma, const Random& noise) const;

 private:
  Vec3 max_offset_;
  double max_roll_ = 0;
  double decay_ = 0.8;
  double exponent_ = 2;
  double frequency_ = 15;
};

}  // namespace feelbench
