#pragma once

#include "feelbench/motion/unreal/settings.hpp"

// How input changes a level velocity over one step. `input` is level, and at most 1 long.

namespace feelbench::unreal {

Vec3 walking_velocity(const Settings& settings, Vec3 vel, Vec3 input, double dt);
Vec3 falling_velocity(const Settings& settings, Vec3 vel, Vec3 input, double dt);

/// The next part of the time that is `left`. The last two parts are equal, so that none is tiny.
constexpr double next_part(double left, double longest) {
  return left > longest ? std::min(longest, left / 2) : left;
}

}  // namespace feelbench::unreal
