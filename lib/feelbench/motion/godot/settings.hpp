#pragma once

#include <cstdint>

#include "feelbench/motion/tunables.hpp"

namespace feelbench {

namespace godot::jolt {
class Rounding;
}

/// CharacterBody2D's and CharacterBody3D's properties, by Godot's names. Flags are 0 or 1.
struct GodotSettings {
  /// The last two are Godot Physics with `exact`.
  enum class Engine : std::uint8_t { godot_physics, jolt, exact_2d, exact_3d };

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
  double shape_width = 0;
  double shape_height = 0;
  double cap_height = 0;
  double shape_angle = 0;
  double noticed_width = 1;
  double noticed_height = 1;
  double trail_x = 0;
  double trail_y = 0;
  Vec3 up_direction{0, 1, 0};  ///< Of unit length, once derived.
  Engine physics_engine = Engine::godot_physics;
  bool exact = false;
  double metre = 1;                                 ///< Jolt's own lengths are in metres.
  const godot::jolt::Rounding* rounding = nullptr;  ///< On Jolt.

  double floor_from = 0;           ///< The least height of a floor's normal.
  double head_on_from = 0;         ///< The cosine of `wall_min_slide_angle`.
  double afloat_head_on_from = 0;  ///< Likewise, with the allowance that the floating mode adds.
  bool floating = false;
  bool turned = false;      ///< Whether up is other than +y.
  bool common = true;       ///< Whether up is +y, on Godot Physics, and not `exact`.
  bool strides = true;      ///< Whether a move over a level floor can take the short way.
  bool outreaches = false;  ///< Whether it can meet solids that a survey does not find.
  // The flags that every slide asks for, which are quicker to test like this.
  bool stops_on_slope = true;
  bool blocks_on_wall = true;
  bool constant_speed = false;
};

}  // namespace feelbench
