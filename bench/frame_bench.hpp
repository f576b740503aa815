#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "feelbench/settings/json.hpp"
#include "feelbench/world/definition.hpp"

namespace feelbench::bench {

/// One of our scenarios, as a peer needs it in order to run the same course.
struct PeerCourse {
  struct Input {
    Vec3 move;
    bool jump_pressed = false;
  };

  /// The speed course's script: the velocity for a step.
  [[nodiscard]] Vec3 steer(const Input& input, double rise, bool grounded) const {
    if (grounded && rise < 0) rise = -2;
    if (grounded && input.jump_pressed) rise = jump_velocity;
    const Vec3 run = clamp_length(input.move, 1) * speed;
    return {run.x, rise - gravity * dt, run.y};
  }

  std::vector<SolidDefinition> solids;
  std::vector<Input> inputs;  ///< For each step.
  Vec3 start;
  double dt = 0;
  double speed = 0;
  double gravity = 0;
  double jump_velocity = 0;
};

/// A capsule 2 m tall and 1 m wide among boxes and ramps.
PeerCourse speed_course();
/// A box 14 by 28 px on unmerged tiles, moved by the script of Godot's platformer template.
PeerCourse tile_course();

/// Reports steps a second, and how far the body went in all, which shows that it was not stuck.
void count_steps(benchmark::State& timer, std::size_t steps, double path_length);

}  // namespace feelbench::bench
