#pragma once

#include "feelbench/motion/godot/figures.hpp"
#include "feelbench/motion/godot/probes.hpp"
#include "feelbench/motion/godot/settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench::godot {

/// As `MotionTest`, in 2D, but point by point and with the engine's faults.
class ExactMotionTest : public MotionResult {
 public:
  static constexpr bool kOnlyFloor = false;

  ExactMotionTest(const GodotSettings& settings, MoveContext& context);

  bool test(Vec3 feet, Vec3 motion, int most_points, bool straightens);

  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] std::span<const MarginContact> contacts() const { return {&deepest_, 1}; }
  [[nodiscard]] const Contact& deepest() const { return deepest_; }
  [[nodiscard]] Vec3 velocity_of(ShapeId shape) const { return queries_.velocity(shape); }

 private:
  static constexpr std::size_t kMostPassed = 32;
  /// Left uninitialised, since one is made for every move.
  union Room {
    Room() {}
    FigureRoom corners;
  };

  /// Calls `visit` with each obstacle near a move that is not being passed, and the two figures.
  template <class Visit>
  void each_pair(Vec3 feet, Vec3 motion, const Visit& visit);
  [[nodiscard]] bool notices(const Figure& own, Vec3 motion, const Figure& other) const;
  bool recover(Vec3& feet);
  Bracket cast(Vec3 feet, Vec3 motion);
  void find_deepest(Vec3 feet, double least_depth);
  [[nodiscard]] bool holds_up(const Obstacle& obstacle, Vec3 push) const;

  const GodotSettings& settings_;
  MoveContext& context_;
  ShapeQueries& queries_;
  MarginContact deepest_{};
  bool stopped_ = false;
  /// The one-way solids that the body is passing through.
  std::array<ShapeId, kMostPassed> passed_{};
  std::size_t passed_count_ = 0;
  /// The body's first shape, and how far that reaches beyond its upright self.
  Figure first_;
  double overhang_ = 0;
  /// The pair that stopped the cast.
  ShapeId stopper_ = kNoShape;
  Room first_room_;
  Room own_room_;
  Room other_room_;
};

}  // namespace feelbench::godot
