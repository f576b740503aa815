#include "feelbench/motion/unreal/velocity.hpp"

#include <algorithm>

namespace feelbench::unreal {
namespace {

/// In cm/s. Braking ends in a dead stop below this.
constexpr double kBrakeToStop = 10;
constexpr double kMostBrakingSteps = 1000;
/// Rounding must not make a body at its top speed brake.
constexpr double kOverSpeed = 1 + 1e-9;

/// What differs between the ground and the air.
struct Grip {
  double acceleration = 0;
  double friction = 0;
  double deceleration = 0;
};

double braked_speed(const Settings& settings, const Grip& grip, double speed, double dt) {
  const double drag =
      settings.braking_friction_factor *
      (settings.use_separate_braking_friction != 0 ? settings.braking_friction : grip.friction);
  const double longest = std::max(settings.braking_sub_step_time, dt / kMostBrakingSteps);
  double left = dt;
  while (left > 0 && speed > 0) {
    const double part = drag > 0 ? next_part(left, longest) : left;
    speed -= (drag * speed + grip.deceleration) * part;
    left -= part;
  }
  const double least = (grip.deceleration > 0 ? kBrakeToStop : 0.01) * settings.centimetre;
  return speed > least ? speed : 0;
}

Vec3 steered(const Settings& settings, const Grip& grip, Vec3 vel, Vec3 input, double dt) {
  const double tilt = length(input);
  const double speed = length(vel);
  if (tilt * grip.acceleration == 0)
    return normalize(vel) * braked_speed(settings, grip, speed, dt);

  double top = std::max(settings.max_walk_speed * tilt, settings.min_analog_walk_speed);
  if (speed > top * kOverSpeed) {
    const double braked = braked_speed(settings, grip, speed, dt);
    const double kept = dot(input, vel) > 0 ? std::max(braked, top) : braked;
    vel = vel * (kept / speed);
    top = std::max(top, kept);
  } else {
    vel = lerp(vel, input * (speed / tilt), std::min(grip.friction * dt, 1.0));
  }
  return clamp_length(vel + input * (grip.acceleration * dt), top);
}

}  // namespace

Vec3 walking_velocity(const Settings& settings, Vec3 vel, Vec3 input, double dt) {
  const Grip grip{settings.max_acceleration, settings.ground_friction,
                  settings.braking_deceleration_walking};
  return steered(settings, grip, vel, input, dt);
}

Vec3 falling_velocity(const Settings& settings, Vec3 vel, Vec3 input, double dt) {
  const bool boosted = settings.air_control_boost_multiplier > 0 &&
                       length(vel) < settings.air_control_boost_velocity_threshold;
  const double control =
      settings.air_control * (boosted ? settings.air_control_boost_multiplier : 1);
  const Grip grip{settings.max_acceleration * std::min(control, 1.0),
                  settings.falling_lateral_friction, settings.braking_deceleration_falling};
  return steered(settings, grip, vel, input, dt);
}

}  // namespace feelbench::unreal
