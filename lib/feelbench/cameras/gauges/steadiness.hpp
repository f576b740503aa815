#pragma once

#include <array>
#include <utility>

#include "feelbench/cameras/gauges/row.hpp"

namespace feelbench {

/// The first derivatives of a moving point, by divided differences, which are exact for a
/// polynomial of that order however uneven the frames are.
template <class Vec, int kOrder>
class Derivatives {
 public:
  void restart() { seen_ = 0; }

  /// `dt` is the time since the point before.
  void add(Vec point, double dt) {
    if (seen_ > 0 && dt <= 0) return;
    Vec before = std::exchange(differences_[0], point);
    double span = dt;
    const auto raise = [&](int order) {
      before = std::exchange(differences_[order], (differences_[order - 1] - before) * (1 / span));
    };
    if (seen_ > 0) raise(1);
    span += steps_[0];
    if (seen_ > 1) raise(2);
    span += steps_[1];
    if constexpr (kOrder > 2) {
      if (seen_ > 2) raise(3);
    }
    steps_ = {dt, steps_[0]};
    if (seen_ <= kOrder) ++seen_;
  }

  [[nodiscard]] bool is_ready() const { return seen_ > kOrder; }
  [[nodiscard]] Vec jerk() const { return differences_[3] * 6; }
  /// How far the last point but one lies from steady motion between its neighbours.
  [[nodiscard]] Vec kink() const { return differences_[2] * (steps_[0] * steps_[1]); }

 private:
  std::array<Vec, kOrder + 1> differences_{};
  std::array<double, 2> steps_{};
  int seen_ = 0;
};

/// How smoothly the camera moves, and its target on the screen.
template <class Space>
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

  void observe(const CameraRow<Space>& row) {
    const auto& view = Space::view(row.camera);
    if (row.teleported) {
      eye_.restart();
      on_screen_.restart();
    }
    eye_.add(view.eye, row.dt);
    if (eye_.is_ready()) {
      const double squared = length_squared(eye_.jerk());
      jerk_squared_.add(squared, row.dt);
      raise_to(peak_jerk_squared_, squared);
    }
    const auto screen = view.to_screen(row.target);
    on_screen_.add({screen.x * view.half.x, screen.y * view.half.y}, row.dt);
    if (on_screen_.is_ready()) kink_squared_.add(length_squared(on_screen_.kink()), row.dt);
  }

 private:
  Derivatives<typename Space::Vec, 3> eye_;
  TimedMean jerk_squared_;
  double peak_jerk_squared_ = kNull;
  Derivatives<FlatSpace::Vec, 2> on_screen_;
  TimedMean kink_squared_;
};

}  // namespace feelbench
