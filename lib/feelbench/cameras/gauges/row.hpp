#pragma once

#include <span>

#include "feelbench/cameras/gauges/space.hpp"
#include "feelbench/cameras/rig.hpp"
#include "feelbench/kernel/meter.hpp"

namespace feelbench {

/// A movement shorter than this is rounding.
inline constexpr double kStill = 1e-9;

/// The direction of a movement, or zero if there is none.
template <class Vec>
Vec heading_of(Vec moved) {
  const double size = length(moved);
  return size > kStill ? moved * (1 / size) : Vec{};
}

/// As `std::fmax` for a value that may still be null, which is a call into the C library.
inline void raise_to(double& highest, double value) {
  if (!(value <= highest)) highest = value;
}

/// A camera in one row, as its gauges see it.
template <class Space>
struct CameraRow {
  using Vec = typename Space::Vec;

  const Rig& rig;
  const RigState& camera;
  std::span<const Sighting> targets;
  int dims;
  double time;
  double dt;
  Vec3 middle;      ///< Of the targets.
  Vec target;       ///< The same point.
  Vec heading;      ///< Of the target's travel; zero if it stood or teleported.
  Vec3 pointer;     ///< The mouse, on the screen.
  bool travels;     ///< Whether there is a heading.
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
