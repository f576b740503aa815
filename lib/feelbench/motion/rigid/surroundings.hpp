#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "feelbench/motion/rigid/settings.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

/// The most contacts that one step solves.
inline constexpr std::size_t kMostRigidContacts = 16;

/// What a solver needs of a solid that the body touches.
struct Surface {
  ShapeId shape = kNoShape;
  Vec3 velocity;
  double friction = 0;  ///< Combined with the body's, as is the bounciness.
  double bounciness = 0;
  bool yields = false;
};

/// The solids, as one step of a rigid body sees them. Obstacles stand where the step leaves them,
/// so a moment within the step is seen by moving the body in their place.
class Surroundings {
 public:
  /// The step begins at time `begin`. The one before it began with the feet at `earlier`. No solid
  /// actor has moved further than `actors_shift`, which is absent if there are none.
  Surroundings(const RigidSettings& settings, FunctionRef<Material(const Obstacle&)> material_of,
               MoveContext& context, Ticks begin, Vec3 earlier, std::optional<double> actors_shift)
      : settings_(settings),
        material_of_(material_of),
        context_(context),
        begin_(begin),
        earlier_(earlier),
        actors_shift_(actors_shift) {}

  /// Whether it is an actor that the body stops in its turn. Neither may push the other, so the
  /// body sees it standing still, and never sinks into it.
  [[nodiscard]] bool yields(const Obstacle& solid) const {
    return is_actor(solid.shape) && !context_.queries.can_shove(solid.shape);
  }
  /// Whether the body looks along its way for any solid; for this one.
  [[nodiscard]] bool sweeps() const { return settings_.continuous != 0 || actors_shift_; }
  [[nodiscard]] bool sweeps(const Obstacle& solid) const {
    return settings_.continuous != 0 || yields(solid);
  }
  /// How far a solid moves in this step.
  [[nodiscard]] Vec3 shift(const Obstacle& solid) const;
  /// No solid moves further in this step.
  [[nodiscard]] double longest_shift() const;
  [[nodiscard]] Surface surface(const Obstacle& solid, Vec3 normal) const;
  /// Whether a solid that the body meets at `feet` stops it. A one-way solid does so only as a
  /// floor that has `held` the body already, or that the body has come down on.
  [[nodiscard]] bool stops(const Obstacle& solid, Vec3 feet, Vec3 normal, bool held) const;
  /// Whether the corner or edge at which the body meets a facet is an inner one of its mesh: it
  /// does not stand out from the `deeper` contact.
  [[nodiscard]] bool hides(const Contact& deeper, const Contact& other) const;
  /// Reports a solved contact if it `pushed`, or if the body is not leaving it.
  void note(const Surface& surface, Vec3 normal, bool pushed);
  /// Of the solid that it stands on.
  [[nodiscard]] Vec3 floor_velocity() const { return floor_velocity_; }

 private:
  const RigidSettings& settings_;
  FunctionRef<Material(const Obstacle&)> material_of_;
  MoveContext& context_;
  Ticks begin_;
  Vec3 earlier_;
  std::optional<double> actors_shift_;
  Vec3 floor_velocity_;
};

/// The contacts of one step, less those with the inner edges of meshes. Each has a `normal`, a
/// `gap` and a `surface`. When there are too many, as among very small tiles, it leaves out those
/// that another all but repeats.
template <class Touch>
class TouchList {
 public:
  void clear() { count_ = 0; }
  void add(const Touch& touch, const Surroundings& surroundings) {
    const auto hides = [&](const Touch& deeper, const Touch& other) {
      return deeper.gap < other.gap && surroundings.hides({deeper.normal, deeper.surface.shape},
                                                          {other.normal, other.surface.shape});
    };
    if (std::ranges::any_of(all(), [&](const Touch& known) { return hides(known, touch); })) return;
    for (std::size_t i = count_; i-- > 0;) {
      if (hides(touch, touches_[i])) touches_[i] = touches_[--count_];
    }
    touches_[count_++] = touch;
    if (count_ > kMostRigidContacts) drop_one();
  }
  [[nodiscard]] std::span<Touch> all() { return std::span(touches_).first(count_); }

 private:
  void drop_one() {
    std::size_t needless = 0;
    double likeness = -kInfinity;
    for (std::size_t a = 0; a < count_; ++a) {
      for (std::size_t b = a + 1; b < count_; ++b) {
        const double like = dot(touches_[a].normal, touches_[b].normal);
        if (like <= likeness) continue;
        likeness = like;
        needless = touches_[a].gap > touches_[b].gap ? a : b;
      }
    }
    touches_[needless] = touches_[--count_];
  }

  std::array<Touch, kMostRigidContacts + 1> touches_;
  std::size_t count_ = 0;
};

}  // namespace feelbench
