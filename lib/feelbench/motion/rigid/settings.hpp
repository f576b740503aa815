#pragma once

#include <cstdint>

#include "feelbench/motion/tunables.hpp"

namespace feelbench {

/// How a body's friction or bounciness and a solid's make one.
enum class Combine : std::uint8_t { average, minimum, multiply, maximum, geometric_mean };
double combined(double own, double other, Combine how);

/// The defaults are those of Unity's `Rigidbody`. Flags and choices are held as numbers.
struct RigidSettings {
  void derive() { floor_above = maths::cos_degrees(floor_max_angle) - 1e-9; }

  double mass = 1;
  double gravity = 9.81;
  double gravity_scale = 1;
  double linear_damping = 0;
  double friction = 0.6;
  double bounciness = 0;
  double friction_combine = 0;
  double bounce_combine = 0;
  double bounce_threshold = 2;
  double contact_offset = 0.01;
  double continuous = 0;
  double kinematic = 0;
  double floor_max_angle = 45;
  double velocity_iterations = 1;
  double position_iterations = 6;

  double floor_above = 0;       ///< Of a normal's height.
  double usual_friction = 0.6;  ///< Of a solid that gives none.
  double metre = 1;             ///< In the scenario's unit. The engines' tolerances are in metres.
};

void declare_rigid_settings(Fields& mover, Tunables<RigidSettings>& tunables);

}  // namespace feelbench
