#include "feelbench/motion/unreal/settings.hpp"

namespace feelbench::unreal {
namespace {

constexpr Range kHeight{"length", 0, 1e9};
constexpr Range kSpeed{"length/s", 0, 1e9};
constexpr Range kAcceleration{"length/s^2", 0, 1e12};
constexpr Range kFriction{"1/s", 0, 1e6};
constexpr Range kFactor{"", 0, 1e6};

void declare_walking(Fields& mover, Tunables<Settings>& tunables) {
  tunables.number(mover, "max_walk_speed", "The top speed that input gives, in the air too.",
                  &Settings::max_walk_speed, kSpeed);
  tunables.number(mover, "min_analog_walk_speed", "The top speed with the stick barely tilted.",
                  &Settings::min_analog_walk_speed, kSpeed);
  tunables.number(mover, "max_acceleration", "The acceleration with the stick fully over.",
                  &Settings::max_acceleration, kAcceleration);
  tunables.number(mover, "ground_friction",
                  "How fast the velocity turns towards the input. It also brakes.",
                  &Settings::ground_friction, kFriction);
  tunables.number(mover, "braking_deceleration_walking",
                  "Slows a walk that has no input, or is too fast.",
                  &Settings::braking_deceleration_walking, kAcceleration);
  tunables.number(mover, "braking_friction_factor", "Multiplies the friction while braking.",
                  &Settings::braking_friction_factor, kFactor);
  tunables.flag(mover, "use_separate_braking_friction",
                "Whether it brakes with braking_friction, in the air too.",
                &Settings::use_separate_braking_friction);
  tunables.number(mover, "braking_friction", "The friction while braking, if that is separate.",
                  &Settings::braking_friction, kFriction);
  tunables.number(mover, "braking_sub_step_time",
                  "Braking with friction is worked out in steps no longer than this.",
                  &Settings::braking_sub_step_time, between(0.0166, 0.05, "s"));
}

void declare_falling(Fields& mover, Tunables<Settings>& tunables) {
  tunables.number(mover, "gravity_z", "The world's gravity, which is negative.",
                  &Settings::gravity_z, between(-1e9, 1e9, "length/s^2"));
  tunables.number(mover, "gravity_scale", "Multiplies gravity.", &Settings::gravity_scale,
                  between(-1e6, 1e6));
  tunables.number(mover, "terminal_velocity", "The fastest fall.", &Settings::terminal_velocity,
                  kSpeed);
  tunables.number(mover, "air_control", "The share of max_acceleration that it has in the air.",
                  &Settings::air_control, kFactor);
  tunables.number(mover, "air_control_boost_multiplier",
                  "Multiplies air_control at a low speed, up to 1. At 0 there is no boost.",
                  &Settings::air_control_boost_multiplier, kFactor);
  tunables.number(mover, "air_control_boost_velocity_threshold",
                  "The boost applies below this level speed.",
                  &Settings::air_control_boost_velocity_threshold, kSpeed);
  tunables.number(mover, "falling_lateral_friction", "As ground_friction, in the air.",
                  &Settings::falling_lateral_friction, kFriction);
  tunables.number(mover, "braking_deceleration_falling",
                  "As braking_deceleration_walking, in the air.",
                  &Settings::braking_deceleration_falling, kAcceleration);
  tunables.number(mover, "jump_z_velocity", "The upward speed that a jump starts with.",
                  &Settings::jump_z_velocity, kSpeed);
  tunables.number(mover, "jump_max_hold_time", "For how long a held jump keeps that speed.",
                  &Settings::jump_max_hold_time, between(0, 1e6, "s"));
  tunables.integer(mover, "jump_max_count", "Jumps between landings. Walking off a ledge uses one.",
                   &Settings::jump_max_count, between(0, 1e6));
  tunables.flag(mover, "apply_gravity_while_jumping",
                "Whether gravity acts within each step of a held jump.",
                &Settings::apply_gravity_while_jumping);
}

void declare_floors(Fields& mover, Tunables<Settings>& tunables) {
  tunables.number(mover, "max_step_height", "The highest ledge that it steps up or down.",
                  &Settings::max_step_height, kHeight);
  tunables.number(mover, "walkable_floor_angle", "Steeper faces are walls, down which it slides.",
                  &Settings::walkable_floor_angle, between(0, 90, "deg"));
  tunables.flag(mover, "maintain_horizontal_ground_velocity",
                "Whether it keeps its level speed on a ramp, and not its speed along the ramp.",
                &Settings::maintain_horizontal_ground_velocity);
  tunables.number(mover, "perch_radius_threshold",
                  "It cannot stand on an edge that is this near to the capsule's rim, over a drop.",
                  &Settings::perch_radius_threshold, kHeight);
  tunables.number(mover, "perch_additional_height",
                  "Added to max_step_height, the deepest drop over which it can perch regardless.",
                  &Settings::perch_additional_height, kHeight);
}

void declare_steps(Fields& mover, Tunables<Settings>& tunables) {
  tunables.number(mover, "max_simulation_time_step", "A longer move is split.",
                  &Settings::max_simulation_time_step, between(0.0166, 0.5, "s"));
  tunables.integer(mover, "max_simulation_iterations", "The most parts that a move is split into.",
                   &Settings::max_simulation_iterations, between(1, 25));
}

}  // namespace

void declare_settings(Fields& mover, Tunables<Settings>& tunables) {
  Settings& usual = tunables.declared;
  const double metre = one_metre(mover.self().context().unit);
  for (double* length :
       {&usual.max_walk_speed, &usual.min_analog_walk_speed, &usual.max_acceleration,
        &usual.braking_deceleration_walking, &usual.gravity_z, &usual.terminal_velocity,
        &usual.air_control_boost_velocity_threshold, &usual.braking_deceleration_falling,
        &usual.jump_z_velocity, &usual.max_step_height, &usual.perch_radius_threshold,
        &usual.perch_additional_height, &usual.centimetre})
    *length = *length * metre / 100;
  declare_walking(mover, tunables);
  declare_falling(mover, tunables);
  declare_floors(mover, tunables);
  declare_steps(mover, tunables);
  usual.derive();
}

}  // namespace feelbench::unreal
