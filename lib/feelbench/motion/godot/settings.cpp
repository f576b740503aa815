#include "feelbench/motion/godot/settings.hpp"

#include "feelbench/geometry/narrow_phase.hpp"

namespace feelbench {
namespace {

void declare_pose(Fields& mover, Tunables<GodotSettings>& tunables) {
  tunables.number(mover, "shape_width",
                  "Unless 0, the body's first shape is stretched to this. Negative mirrors it.",
                  &GodotSettings::shape_width, between(-1e9, 1e9, "length"));
  tunables.number(mover, "shape_height", "The height that it is stretched to.",
                  &GodotSettings::shape_height, between(0, 1e9, "length"));
  tunables.number(mover, "cap_height", "Above 0, its two ends are half ellipses of this height.",
                  &GodotSettings::cap_height, between(0, 1e9, "length"));
  tunables.number(mover, "shape_angle", "How far it is then turned anticlockwise.",
                  &GodotSettings::shape_angle, between(-360, 360, "deg"));
  tunables.number(mover, "noticed_width",
                  "The share of that shape's width in which it notices solids. In Godot, this is "
                  "under 1 while a body grows.",
                  &GodotSettings::noticed_width, between(0, 1));
  tunables.number(mover, "noticed_height", "Likewise for its height.",
                  &GodotSettings::noticed_height, between(0, 1));
  tunables.number(mover, "trail_x", "It also notices what it would from this far along x.",
                  &GodotSettings::trail_x, between(-1e9, 1e9, "length"));
  tunables.number(mover, "trail_y", "Likewise along y.", &GodotSettings::trail_y,
                  between(-1e9, 1e9, "length"));
}

}  // namespace

void GodotSettings::declare(Fields& mover, Tunables<GodotSettings>& tunables) {
  GodotSettings& usual = tunables.declared;
  if (mover.dims() == 2) usual.max_slides = 4;
  const LengthUnit unit = mover.self().context().unit;
  usual.metre = length_in(unit, 1, 1);
  usual.safe_margin = length_in(unit, usual.safe_margin, 0.08);
  usual.floor_snap_length = length_in(unit, usual.floor_snap_length, 1);
  usual.one_way_margin = length_in(unit, usual.one_way_margin, 1);
  tunables.choice(mover, "motion_mode", "Floating makes every contact a wall, for top-down games.",
                  &GodotSettings::motion_mode, {"grounded", "floating"});
  tunables.direction(mover, "up_direction", "Which way floors face. +y by default.",
                     &GodotSettings::up_direction);
  Setting engine = mover.key("physics_engine", "In 3D, the project's physics engine.");
  engine.choice(usual.physics_engine, {"godot_physics", "jolt"});
  engine.check(mover.dims() == 3 || usual.physics_engine != Engine::jolt,
               "Godot uses Jolt only in 3D");
  tunables.number(mover, "safe_margin", "Nearer solids push it away. 0.08 where the unit is px.",
                  &GodotSettings::safe_margin, between(0.0001, 1e6, "length"));
  tunables.number(mover, "floor_snap_length",
                  "It keeps to a floor that falls away by up to this. 1 where the unit is px.",
                  &GodotSettings::floor_snap_length, between(0, 1e9, "length"));
  tunables.number(mover, "floor_max_angle", "Steeper slopes are walls.",
                  &GodotSettings::floor_max_angle, between(0, 180, "deg"));
  tunables.integer(mover, "max_slides", "The most sweeps in one move. 4 in 2D.",
                   &GodotSettings::max_slides, between(1, 256));
  tunables.number(mover, "wall_min_slide_angle",
                  "Nearer to head-on than this, it stops at a wall. In 2D, only when floating.",
                  &GodotSettings::wall_min_slide_angle, between(0, 180, "deg"));
  tunables.flag(mover, "floor_stop_on_slope", "Whether it stands still on a slope.",
                &GodotSettings::floor_stop_on_slope);
  tunables.flag(mover, "floor_block_on_wall", "Whether it is kept from walking up walls.",
                &GodotSettings::floor_block_on_wall);
  tunables.flag(mover, "floor_constant_speed", "Whether its speed is the same up and down slopes.",
                &GodotSettings::floor_constant_speed);
  tunables.flag(mover, "slide_on_ceiling", "Whether a jump slides along a sloping ceiling.",
                &GodotSettings::slide_on_ceiling);
  tunables.choice(mover, "platform_on_leave", "What it keeps of a moving platform's velocity.",
                  &GodotSettings::platform_on_leave,
                  {"add_velocity", "add_upward_velocity", "do_nothing"});
  tunables.number(mover, "one_way_margin",
                  "A one-way solid lifts it out from this deep. 1 where the unit is px.",
                  &GodotSettings::one_way_margin, between(0, 1e6, "length"));
  Setting exact = mover.key("exact", "Keeps the faults of Godot Physics too, and is slower.");
  exact.flag(usual.exact);
  exact.check(!usual.exact || usual.physics_engine != Engine::jolt, "Jolt has no exact form");
  if (usual.exact) {
    usual.physics_engine = mover.dims() == 2 ? Engine::exact_2d : Engine::exact_3d;
    if (mover.dims() == 2) declare_pose(mover, tunables);
  }
  usual.derive();
}

void GodotSettings::derive() {
  constexpr double kAllowance = 0.5729577951308232;  // 0.01 radians.
  floor_from = maths::cos_degrees(std::min(floor_max_angle + kAllowance, 180.0));
  head_on_from = maths::cos_degrees(wall_min_slide_angle);
  afloat_head_on_from = maths::cos_degrees(std::min(wall_min_slide_angle + kAllowance, 180.0));
  if (up_direction != kUp) up_direction = normalize(up_direction);
  floating = motion_mode != 0;
  stops_on_slope = floor_stop_on_slope != 0;
  blocks_on_wall = floor_block_on_wall != 0;
  constant_speed = floor_constant_speed != 0;
  turned = up_direction != kUp;
  const bool usual = !turned && physics_engine != Engine::jolt;
  common = usual && !exact;
  strides = usual && !floating && shape_width == 0;
  outreaches = turned || shape_width != 0;
}

}  // namespace feelbench
