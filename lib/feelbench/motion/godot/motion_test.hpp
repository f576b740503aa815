#pragma once

#include "feelbench/motion/godot/probes.hpp"
#include "feelbench/motion/godot/settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench::godot {

/// A body that is further than this over a one-way solid lands on it at any speed.
constexpr double most_overshoot(const BodyShape& body) { return 0.5 * body.girth(); }

/// One motion test of a physics engine: push the body out of what is within its margin, cast it,
/// and collect the contacts where it was stopped.
template <GodotSettings::Engine kEngine>
class MotionTest : public MotionResult {
 public:
  static constexpr bool kOnlyFloor = false;

  MotionTest(const GodotSettings& settings, MoveContext& context)
      : settings_(settings), context_(context), queries_(context.queries) {}

  /// True if anything was met; the deepest `most_points` contact points are then kept.
  bool test(Vec3 feet, Vec3 motion, int most_points, bool straightens);

  /// Whether something was in the way of the motion.
  [[nodiscard]] bool stopped() const { return stopped_; }
  /// The deepest first.
  [[nodiscard]] std::span<const MarginContact> contacts() const { return {room_.contacts, count_}; }
  [[nodiscard]] const Contact& deepest() const { return room_.contacts[0]; }
  [[nodiscard]] Vec3 velocity_of(ShapeId shape) const { return queries_.velocity(shape); }

 private:
  static constexpr bool kJolt = kEngine == GodotSettings::Engine::jolt;
  static constexpr bool kCoarse = kEngine == GodotSettings::Engine::exact_3d;
  static constexpr std::size_t kMostContacts = 8;
  /// Left uninitialised, since one is made for every move.
  union Room {
    Room() {}
    MarginContact contacts[kMostContacts];
  };

  Bracket find_on_godot_physics(Vec3 feet, Vec3 motion, double span, bool recovered);
  Bracket find_on_jolt(Vec3 feet, Vec3 motion, double span, bool recovered);
  [[nodiscard]] Gap gap_to(const Obstacle& obstacle, Vec3 feet, double enough) const;
  [[nodiscard]] Hit sweep_to(const Obstacle& obstacle, Vec3 feet, Vec3 motion) const;
  bool recover(Vec3& feet);
  void recover_in_rounds(Vec3& feet);
  bool escape(Vec3& feet, const MarginContact& deepest);
  Hit cast(Vec3 feet, Vec3 motion, bool overlaps_count = true);
  [[nodiscard]] bool slips_past(const Obstacle& one_way, Vec3 feet, Vec3 motion,
                                const Hit& hit) const;
  void collect(Vec3 feet, double least_depth, const Vec3* came_from);
  void add(const MarginContact& contact);
  void drop_seams();
  [[nodiscard]] double overhang(ShapeId shape, const Contact& front) const;
  void keep_deepest(int most_points);
  [[nodiscard]] bool holds_up(const Obstacle& one_way, const Gap& gap) const;
  [[nodiscard]] int points_of(const Obstacle& obstacle, const Gap& gap) const;

  const GodotSettings& settings_;
  MoveContext& context_;
  ShapeQueries& queries_;
  std::size_t count_ = 0;
  bool stopped_ = false;
  Room room_;
};

using GodotPhysicsTest = MotionTest<GodotSettings::Engine::godot_physics>;
using CoarseTest = MotionTest<GodotSettings::Engine::exact_3d>;
using JoltTest = MotionTest<GodotSettings::Engine::jolt>;

}  // namespace feelbench::godot
