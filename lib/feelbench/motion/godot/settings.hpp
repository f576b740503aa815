#pragma once

#include "feelbench/motion/tunables.hpp"

namespace feelbench {

/// CharacterBody2D's and CharacterBody3D's properties, by Godot's names. Flags are 0 or 1.
struct GodotSettings {
  static constexpr double kAddUpwardVelocity = 1;
  static constexpr double kDoNothing = 2;

  static void declare(Fields& mover, Tunables<GodotSettings>& tunables);
  void derive();

  double motion_mode = 0;
  double safe_margin = 0.001;
  double floor_snap_length = 0.1;
  double floor_max_angle = 45;
  double max_slides = 6;
  double wall_min_slide_angle = 15;
  double floor_stop_on_slope = 1;
  double floor_block_on_wall = 1;
  double floor_constant_speed = 0;
  double slide_on_ceiling = 1;
  double platform_on_leave = 0;
  double one_way_margin = 0.0125;

  double floor_from = 0;           ///< The least height of a floor's normal.
  double head_on_from = 0;         ///< The cosine of `wall_min_slide_angle`.
  double afloat_head_on_from = 0;  ///< Likewise, with the allowance that the floating mode adds.
};

}  // namespace feelbench
