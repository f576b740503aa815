#pragma once

#include "feelbench/motion/godot/probes.hpp"

namespace feelbench::godot {

/// The motion test of `Sweep`, where all that a move can meet is one level floor at height 0. Most
/// moves are like that, and then a single number, the gap, stands for the whole world.
class PlainMotionTest : public MotionResult {
 public:
  static constexpr bool kOnlyFloor = true;

  PlainMotionTest(double margin, double girth, int points)
      : margin_(margin), girth_(girth), points_(points) {}

  bool test(Vec3 feet, Vec3 motion, int /*most_points*/, bool straightens) {
    const double resting = margin_ * kRestingDepth;
    const double push = recovery_push(margin_ - feet.y - resting, kRecoveryRounds * points_);
    const double gap = feet.y + push;
    const double span = length(motion);
    const bool hit = gap < 0 || (motion.y < 0 && gap <= -motion.y);
    Bracket found;
    if (gap < 0) {
      found = {0, 0};
    } else if (hit) {
      const double fraction = gap / -motion.y;
      found = bracket_hit(probe_for(fraction), fraction, span, girth_, margin_);
    }
    const double depth = margin_ - (gap + motion.y * found.unsafe);
    const bool met = hit || (feet.y < margin_ && depth > std::min(span, resting));
    if (hit) {
      travel = motion * found.safe;
      remainder = motion - travel;
    } else {
      travel = motion;
      remainder = {};
    }
    travel.y += push;
    if (straightens) straighten(motion, span, margin_, found, met ? depth : 0);
    return met;
  }

  /// Which shape the floor is does not matter here.
  [[nodiscard]] static Contact deepest() { return {kUp, 0}; }

 private:
  double margin_;
  double girth_;
  int points_;
};

}  // namespace feelbench::godot
