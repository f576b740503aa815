#pragma once

#include "feelbench/motion/godot/settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

// The two kinds of `up_direction`. A slide is compiled for each, so that the usual one costs
// nothing.

namespace feelbench::godot {

struct UpIsY {
  explicit UpIsY(const GodotSettings& /*settings*/) {}

  static constexpr Vec3 direction() { return kUp; }
  static constexpr double height(Vec3 v) { return v.y; }
  static constexpr Vec3 level(Vec3 v) { return level_part(v); }
  static constexpr Vec3 upright(Vec3 v) { return upright_part(v); }
  static constexpr Vec3 with_height(Vec3 v, double to) { return {v.x, to, v.z}; }
  static constexpr Vec3 raised(Vec3 v, double by) { return {v.x, v.y + by, v.z}; }
};

class AnyUp {
 public:
  explicit AnyUp(const GodotSettings& settings) : up_(settings.up_direction) {}

  [[nodiscard]] Vec3 direction() const { return up_; }
  /// A velocity along a tilted floor must not count as rising because of how it was rounded.
  [[nodiscard]] double height(Vec3 v) const {
    const double along = dot(v, up_);
    return along * along > kRounding * kRounding * length_squared(v) ? along : 0;
  }
  [[nodiscard]] Vec3 level(Vec3 v) const {
    const Vec3 rest = flatten(v, up_);
    return length_squared(rest) > kRounding * kRounding * length_squared(v) ? rest : Vec3{};
  }
  [[nodiscard]] Vec3 upright(Vec3 v) const { return up_ * height(v); }
  [[nodiscard]] Vec3 with_height(Vec3 v, double to) const { return level(v) + up_ * to; }
  [[nodiscard]] Vec3 raised(Vec3 v, double by) const { return v + up_ * by; }

 private:
  static constexpr double kRounding = 1e-9;

  Vec3 up_;
};

}  // namespace feelbench::godot
