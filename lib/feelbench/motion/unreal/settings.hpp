#pragma once

#include "feelbench/motion/tunables.hpp"

namespace feelbench::unreal {

/// The properties of a Character and its CharacterMovementComponent. Lengths start in cm.
struct Settings {
  void derive() { walkable_floor_z = maths::cos_degrees(walkable_floor_angle); }

  /// How high a walking body floats over its floor. Unreal keeps this between 1.9 and 2.4 cm.
  [[nodiscard]] double hover() const { return 2.15 * centimetre; }
  [[nodiscard]] double highest_hover() const { return 2.4 * centimetre; }
  /// How far short of a solid a move stops.
  [[nodiscard]] double skin() const { return 0.1 * centimetre; }

  double max_walk_speed = 600;
  double min_analog_walk_speed = 0;
  double max_acceleration = 2048;
  double ground_friction = 8;
  double braking_deceleration_walking = 2048;
  double braking_friction_factor = 2;
  double use_separate_braking_friction = 0;
  double braking_friction = 0;
  double braking_sub_step_time = 1.0 / 33;

  double gravity_z = -980;
  double gravity_scale = 1;
  double terminal_velocity = 4000;
  double air_control = 0.05;
  double air_control_boost_multiplier = 2;
  double air_control_boost_velocity_threshold = 25;
  double falling_lateral_friction = 0;
  double braking_deceleration_falling = 0;

  double jump_z_velocity = 420;
  double jump_max_hold_time = 0;
  double jump_max_count = 1;
  double apply_gravity_while_jumping = 1;

  double max_step_height = 45;
  double walkable_floor_angle = 44.765;
  double maintain_horizontal_ground_velocity = 1;
  double perch_radius_threshold = 0;
  double perch_additional_height = 40;

  double max_simulation_time_step = 0.05;
  double max_simulation_iterations = 8;

  double centimetre = 1;        ///< In the scenario's unit.
  double walkable_floor_z = 0;  ///< The least height of a walkable normal.
};

void declare_settings(Fields& mover, Tunables<Settings>& tunables);

}  // namespace feelbench::unreal
