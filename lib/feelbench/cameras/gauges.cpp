#include "feelbench/cameras/gauges.hpp"

#include <algorithm>
#include <utility>

namespace feelbench {
namespace {

constexpr std::int64_t kMostSettlingRows = 1 << 16;
constexpr std::int64_t kMostWarningRows = 1 << 13;

}  // namespace

void Derivatives::add(Vec3 point, double dt) {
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

SettlingGauge::SettlingGauge(std::int64_t rows, double settled_within)
    : settled_within_(settled_within),
      capacity_(static_cast<std::size_t>(std::min(rows + 1, kMostSettlingRows))) {
  path_.reserve(capacity_);
}

void SettlingGauge::disturb(double time, Vec3 centre, Vec3 heading) {
  stop();
  path_.push_back({time, centre});
  heading_ = heading;
}

void SettlingGauge::rest(double time, Vec3 centre, Vec3 resting_place) {
  if (path_.empty()) return;
  rested_ = true;
  resting_place_ = resting_place;
  if (path_.size() < capacity_ && distance(centre, path_.back().centre) > kStill) {
    path_.push_back({time, centre});
  }
}

void SettlingGauge::stop() {
  if (std::exchange(rested_, false)) {
    double widest = 0;
    double beyond = 0;
    for (const Sample& sample : path_) {
      widest = std::max(widest, distance(sample.centre, resting_place_));
      beyond = std::max(beyond, dot(sample.centre - resting_place_, heading_));
    }
    overshoot_ = std::fmax(overshoot_, beyond > 2 * kStill ? beyond : 0);

    const double band = std::max(widest * settled_within_, 2 * kStill);
    const auto last_outside = std::find_if(path_.rbegin(), path_.rend(), [&](const Sample& sample) {
      return distance(sample.centre, resting_place_) > band;
    });
    if (last_outside != path_.rbegin() && path_.size() < capacity_) {
      settling_time_ = std::fmax(settling_time_, last_outside.base()->time - path_[0].time);
    }
  }
  path_.clear();
}

WarningGauge::WarningGauge(std::int64_t rows)
    : ring_(static_cast<std::size_t>(std::clamp<std::int64_t>(rows, 1, kMostWarningRows))) {}

std::size_t WarningGauge::index(std::size_t age) const {
  const std::size_t unwrapped = oldest_ + age;
  return unwrapped < ring_.size() ? unwrapped : unwrapped - ring_.size();
}

void WarningGauge::drop_oldest() {
  oldest_ = index(1);
  --count_;
}

void WarningGauge::add(double time, const CameraView& view) {
  if (count_ == ring_.size()) drop_oldest();
  ring_[index(count_++)] = {time, view};
  // Only a shorter warning matters, so one view from `least_` ago answers for most rows.
  while (count_ > 1 && time - ring_[index(1)].time >= least_ - kStill) drop_oldest();
}

void WarningGauge::reach(Vec3 point) {
  if (ring_[oldest_].view.contains(point)) return;
  while (count_ > 1 && !ring_[oldest_].view.contains(point)) drop_oldest();
  least_ = std::fmin(least_, ring_[index(count_ - 1)].time - ring_[oldest_].time);
}

}  // namespace feelbench
