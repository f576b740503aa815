#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

/// The first three derivatives of a moving point, by divided differences, which are exact for a
/// cubic however uneven the frames are.
class Derivatives {
 public:
  void restart() { seen_ = 0; }

  /// `dt` is the time since the point before.
  void add(Vec3 point, double dt) {
    if (seen_ > 0 && dt <= 0) return;
    steps_ = {dt, steps_[0], steps_[1]};
    Vec3 before = std::exchange(differences_[0], point);
    double span = 0;
    for (int order = 1; order <= std::min(seen_, 3); ++order) {
      span += steps_[order - 1];
      before = std::exchange(differences_[order], (differences_[order - 1] - before) * (1 / span));
    }
    seen_ = std::min(seen_ + 1, 4);
  }

  [[nodiscard]] bool has(int order) const { return seen_ > order; }
  [[nodiscard]] Vec3 jerk() const { return differences_[3] * 6; }
  /// How far the last point but one lies from steady motion between its neighbours.
  [[nodiscard]] Vec3 kink() const { return differences_[2] * (steps_[0] * steps_[1]); }

 private:
  std::array<Vec3, 4> differences_{};
  std::array<double, 3> steps_{};
  int seen_ = 0;
};

/// How smoothly the camera moves, and its target on the screen.
class SteadinessGauge {
 public:
  static MeasureList<SteadinessGauge> measures() {
    return {{{"jerk", "length/s^3",
              "How abrupt its movement is: the root mean square of the third derivative of `pos`."},
             [](const SteadinessGauge& gauge) { return std::sqrt(gauge.jerk_squared_.value()); }},
            {{"jerk_max", "length/s^3", "The highest size of that derivative."},
             [](const SteadinessGauge& gauge) { return std::sqrt(gauge.peak_jerk_squared_); }},
            {{"jitter", "length",
              "How much the target trembles on screen: the root mean square of how far it lies "
              "from steady motion between the rows before and after, in world lengths."},
             [](const SteadinessGauge& gauge) { return std::sqrt(gauge.kink_squared_.value()); }}};
  }

  void observe(const CameraRow& row) {
    const CameraView& view = row.camera.view;
    if (row.teleported) {
      eye_.restart();
      on_screen_.restart();
    }
    eye_.add(view.eye, row.dt);
    if (eye_.has(3)) {
      const double squared = length_squared(eye_.jerk());
      jerk_squared_.add(squared, row.dt);
      peak_jerk_squared_ = std::fmax(peak_jerk_squared_, squared);
    }
    const Vec3 screen = view.to_screen(row.target);
    on_screen_.add({screen.x * view.half.x, screen.y * view.half.y, 0}, row.dt);
    if (on_screen_.has(2)) kink_squared_.add(length_squared(on_screen_.kink()), row.dt);
  }

 private:
  Derivatives eye_;
  TimedMean jerk_squared_;
  double peak_jerk_squared_ = kNull;
  Derivatives on_screen_;
  TimedMean kink_squared_;
};

}  // namespace feelbench
