#pragma once

#include <span>

#include "feelbench/base/maths.hpp"
#include "feelbench/cameras/rig.hpp"
#include "feelbench/kernel/meter.hpp"

namespace feelbench {

/// A movement shorter than this is rounding.
inline constexpr double kStill = 1e-9;

/// The direction of a movement, or zero if there is none.
inline Vec3 heading_of(Vec3 moved) {
  const double size = length(moved);
  return size > kStill ? moved * (1 / size) : Vec3{};
}

/// A camera in one row, as its gauges see it.
struct CameraRow {
  const Rig& rig;
  const RigState& camera;
  std::span<const Sighting> targets;
  int dims;
  double time;
  double dt;
  Vec3 target;      ///< The middle of the targets.
  Vec3 heading;     ///< Of the target's travel; zero if it stood or teleported.
  Vec3 pointer;     ///< The mouse, on the screen.
  bool cut;         ///< The camera jumped into place, as it does in row 0.
  bool teleported;  ///< The camera or a target did.
};

/// A mean in which each value counts for as long as it lasted.
class TimedMean {
 public:
  void add(double value, double seconds) {
    sum_ += value * seconds;
    seconds_ += seconds;
  }
  [[nodiscard]] double value() const { return seconds_ > 0 ? sum_ / seconds_ : kNull; }

 private:
  double sum_ = 0;
  double seconds_ = 0;
};

}  // namespace feelbench
