#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "feelbench/base/maths.hpp"
#include "feelbench/cameras/view.hpp"

// The parts of a camera's meter that remember earlier rows. Each takes all its memory when made,
// and no more for a long run than for one of a few minutes.

namespace feelbench {

/// A movement shorter than this is rounding.
inline constexpr double kStill = 1e-9;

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

/// The first three derivatives of a moving point, by divided differences, which are exact for a
/// cubic however uneven the frames are.
class Derivatives {
 public:
  void restart() { seen_ = 0; }
  /// `dt` is the time since the point before.
  void add(Vec3 point, double dt);

  [[nodiscard]] bool has(int order) const { return seen_ > order; }
  [[nodiscard]] Vec3 jerk() const { return differences_[3] * 6; }
  /// How far the last point but one lies from steady motion between its neighbours.
  [[nodiscard]] Vec3 kink() const { return differences_[2] * (steps_[0] * steps_[1]); }

 private:
  std::array<Vec3, 4> differences_{};
  std::array<double, 3> steps_{};
  int seen_ = 0;
};

/// Overshoot and settling time, over the rests: spells in which nothing drives the camera.
class SettlingGauge {
 public:
  SettlingGauge(std::int64_t rows, double settled_within);

  /// A row in which something drove the camera along `heading`. It ends any rest.
  void disturb(double time, Vec3 centre, Vec3 heading);
  /// A row of a rest. `resting_place` is where the camera is now bound.
  void rest(double time, Vec3 centre, Vec3 resting_place);
  /// Ends any rest, and starts none until the next disturbance.
  void stop();

  [[nodiscard]] double overshoot() const { return overshoot_; }
  [[nodiscard]] double settling_time() const { return settling_time_; }

 private:
  struct Sample {
    double time;
    Vec3 centre;
  };

  double settled_within_;
  std::size_t capacity_;
  std::vector<Sample> path_;  ///< From the last disturbance on, the rows in which the camera moved.
  Vec3 heading_;
  Vec3 resting_place_;
  bool rested_ = false;
  double overshoot_ = kNull;
  double settling_time_ = kNull;
};

/// The longest time T such that every point the target reached was in view T before.
class WarningGauge {
 public:
  explicit WarningGauge(std::int64_t rows);

  /// Forgets the views so far, as after a cut.
  void restart() { count_ = 0; }
  void add(double time, const CameraView& view);
  /// The target has reached a point, in the row last added.
  void reach(Vec3 point);

  [[nodiscard]] double least() const { return least_; }

 private:
  struct Seen {
    double time;
    CameraView view;
  };
  [[nodiscard]] std::size_t index(std::size_t age) const;
  void drop_oldest();

  std::vector<Seen> ring_;
  std::size_t oldest_ = 0;
  std::size_t count_ = 0;
  double least_ = kNull;
};

}  // namespace feelbench
