#pragma once

#include <array>
#include <span>

#include "feelbench/motion/godot_settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

/// Godot takes any smaller length for zero.
inline constexpr double kGodotEpsilon = 1e-5;

/// One motion test of Godot Physics: push the body out of what is within its margin, cast it, and
/// collect the contacts where it was stopped.
class GodotSweep {
 public:
  struct Contact {
    Touch touch;
    double depth;  ///< Into the margin.
    int points;    ///< How many contact points Godot would make of it.
  };

  GodotSweep(const GodotSettings& settings, Passage& passage)
      : settings_(settings), passage_(passage), around_(passage.around) {}

  /// Tests a motion from the passage's feet, which stay where they are. True if anything was met;
  /// the deepest `most_points` contact points are then kept. With `straighten`, slight travel
  /// across the motion is dropped.
  bool test(Vec3 motion, int most_points, bool straighten);

  /// The deepest first.
  [[nodiscard]] std::span<const Contact> contacts() const { return {room_.contacts, count_}; }
  [[nodiscard]] const Touch& deepest() const { return room_.contacts[0].touch; }

  Vec3 travel;
  Vec3 remainder;

 private:
  static constexpr std::size_t kMostContacts = 8;
  /// The last fraction of the motion found free, and the first found blocked.
  struct Bracket {
    double safe = 1;
    double unsafe = 1;
  };
  /// Left uninitialised, since one is made for every move.
  union Room {
    Room() {}
    Contact contacts[kMostContacts];
  };

  bool recover(Vec3& feet);
  [[nodiscard]] Vec3 push_from_contacts() const;
  Hit cast(Vec3 feet, Vec3 motion);
  [[nodiscard]] Bracket bracket(const Hit& hit, double span) const;
  void collect(Vec3 feet, double least_depth, const Vec3* came_from);
  void add(const Contact& contact);
  void drop_seams();
  void keep_deepest(int most_points);
  void straighten_travel(Vec3 motion, double span, const Bracket& found);
  [[nodiscard]] bool holds_up(const Obstacle& one_way, const Gap& gap) const;
  [[nodiscard]] int points_of(const Obstacle& obstacle, const Gap& gap) const;

  const GodotSettings& settings_;
  Passage& passage_;
  Surroundings& around_;
  std::size_t count_ = 0;
  Room room_;
};

}  // namespace feelbench
