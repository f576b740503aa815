#pragma once

#include <optional>

#include "feelbench/motion/unreal/floor.hpp"

namespace feelbench::unreal {

/// What a move takes besides the body's place and velocity, and what it leaves for the next.
struct Character {
  Vec3 input{};           ///< Level, and at most 1 long.
  double jump_left = 0;   ///< For how long a held jump goes on lifting it.
  double floor_rise = 0;  ///< How far over its feet it touches its floor, as on an edge.
  bool walking = false;
};

/// Advances the velocity in the air by `dt`, and returns the mean over that time.
Vec3 fly(const Settings& settings, Character& character, Vec3& vel, double dt);

/// One move: walking and falling by turns, until its time is used up.
class Move {
 public:
  Move(const Settings& settings, MoveContext& context, FloorFinder& floors, Character& character)
      : settings_(settings),
        context_(context),
        floors_(floors),
        character_(character),
        feet_(context.feet),
        vel_(context.vel) {}

  void run();

 private:
  /// What ended a sweep.
  struct Stop {
    Hit hit;
    double left = 0;  ///< The share of the motion that was not made.
    Vec3 touching{};  ///< Where the feet would be at the touch itself.
  };

  /// Each returns the time that it leaves for the other.
  double walk(double dt);
  double fall(double dt);

  /// Returns whether a wall took some of the level `motion`.
  bool move_along_floor(Vec3 motion, Vec3 floor_normal);
  bool step_up(Vec3 motion);
  void stand_on(const Floor& floor);
  [[nodiscard]] double highest_step() const;
  bool land(const Hit& hit);
  void note_obstacle(const Hit& hit);
  Stop sweep(Vec3 motion);

  const Settings& settings_;
  MoveContext& context_;
  FloorFinder& floors_;
  Character& character_;
  Vec3& feet_;
  Vec3& vel_;
};

}  // namespace feelbench::unreal
