#include "feelbench/cameras/shake.hpp"

#include <algorithm>

namespace feelbench {
namespace {

constexpr std::uint64_t kNoiseLanes = 3;

/// Random values from -1 to 1 at the whole numbers, eased in between.
double smooth_noise(const Random& noise, std::uint64_t lane, double x) {
  const double whole = std::floor(x);
  const auto knot = [&](std::uint64_t next) {
    const std::uint64_t index = static_cast<std::uint64_t>(whole) + next;
    return noise.skipped(index * kNoiseLanes + lane).uniform(-1, 1);
  };
  const double part = x - whole;
  return lerp(knot(0), knot(1), part * part * (3 - 2 * part));
}

}  // namespace

void CameraShake::declare(Fields& shake) {
  shake.key("max_offset", "The furthest that full trauma moves the view, across and up.")
      .per_axis(max_offset_, at_least(0, "length"), 2);
  shake.key("max_roll", "The furthest that full trauma rolls the view.")
      .number(max_roll_, between(0, 180, "deg"));
  shake.key("decay", "The trauma lost each second.").number(decay_, at_least(0, "1/s"));
  shake.key("exponent", "The shake grows as trauma to this power; 2 and 3 are usual.")
      .number(exponent_, positive());
  shake.key("frequency", "How often the noise takes a new value.")
      .number(frequency_, {"Hz", 0, 1000, true});
}

double CameraShake::next_trauma(double trauma, double added, double dt) const {
  return clamp(std::max(0.0, trauma - decay_ * dt) + added, 0, 1);
}

CameraShake::Jolt CameraShake::at(double seconds, double trauma, const Random& noise) const {
  if (trauma == 0) return {};
  const double strength = maths::pow(trauma, exponent_);
  const auto swing = [&](std::uint64_t lane) {
    return strength * smooth_noise(noise, lane, seconds * frequency_);
  };
  return {{max_offset_.x * swing(0), max_offset_.y * swing(1), 0}, max_roll_ * swing(2)};
}

}  // namespace feelbench
