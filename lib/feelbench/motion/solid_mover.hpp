#pragma once

#include "feelbench/kernel/body.hpp"
#include "feelbench/kernel/mover.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/motion/tunables.hpp"

namespace feelbench {

/// Where the normal's height is less than this, one actor meets another's side: it can push it
/// there, but not ride it.
inline constexpr double kSideways = 0.7;

/// One move, as a mover works on it.
struct MoveContext {
  ShapeQueries queries;
  Contacts& contacts;
  Vec3 feet;
  Vec3 vel;
  double dt = 0;
  bool was_grounded = false;
  Ticks since = 0;                ///< The time at which the last move saw the moving solids.
  ShapeId carrier = kNoShape;     ///< The solid that it rides, before and then after the move.
  const Vec3& carrier_travelled;  ///< As of the last move, if the carrier is an actor.

  /// How far a solid has moved since the last move.
  [[nodiscard]] Vec3 shift_of(ShapeId shape) const {
    if (is_actor(shape) && shape == carrier) {
      return queries.offset(shape, queries.time()) - carrier_travelled;
    }
    return queries.offset(shape, queries.time()) - queries.offset(shape, since);
  }
};

/// What the movers that solids stop have in common.
class SolidMover : public Mover {
 public:
  void allocate(Builder& builder, Actor& actor) override;
  /// Hands over the body's shape and contacts, after `allocate`.
  void attach(const Collider& collider) { collider_ = &collider; }
  void move(State& state, double dt) const final;
  /// Moves the body by `offset` without sliding, and gives what stopped it. It changes only `pos`.
  Contact move_and_collide(State& state, Vec3 offset) const;
  /// Ends a step that had no `move`: moving solids have gone on without the body.
  void sit_out(State& state) const { state[riding_] = {state.moment.move_end}; }

  /// Gives the actor's `body` the mover's own defaults, or fails if it cannot move that body.
  virtual void fit_body(BodySettings& /*body*/) const {}

  /// How the body saw the solids in its last move.
  [[nodiscard]] QueryFilter filter(const State& state) const;
  /// The velocity with which its next move would set out.
  [[nodiscard]] virtual Vec3 next_velocity(const State& state, double /*dt*/) const {
    return state.get(body_.vel);
  }
  /// The gap that it keeps from a solid that it moves straight at.
  [[nodiscard]] virtual double clearance(const State& state) const = 0;
  /// A solid that it has met counts as touched until it is further than this.
  [[nodiscard]] virtual double touching_gap(const State& state) const {
    return 2 * clearance(state);
  }
  /// A solid further ahead than this at the end of a move has not stopped it.
  [[nodiscard]] virtual double resting_gap(const State& state) const {
    return 1.001 * clearance(state);
  }
  /// False while it goes through everything, as a platform does.
  [[nodiscard]] virtual bool is_stoppable(const State& /*state*/) const { return true; }
  /// The side of it on which other actors ride it. It pushes them across this.
  [[nodiscard]] virtual Vec3 up(const State& /*state*/) const { return kUp; }
  /// Whether it meets moving solids where they stand at the start of a move, not at its end.
  [[nodiscard]] bool lags() const { return lags_; }
  /// The moving solid or the actor that it rides, if any.
  [[nodiscard]] ShapeId carrier(const State& state) const {
    return static_cast<ShapeId>(state[riding_].carrier);
  }

 protected:
  explicit SolidMover(bool lags) : lags_(lags) {}
  [[nodiscard]] const Collider& collider() const { return *collider_; }
  virtual void resolve(State& state, MoveContext& context) const = 0;
  /// The move of a body that does not collide.
  virtual void pass_through(State& /*state*/, MoveContext& context) const {
    context.feet += context.vel * context.dt;
  }
  /// The work of `move_and_collide`.
  virtual Contact go_straight(State& state, MoveContext& context, Vec3 offset) const;

  double pixel_ = 0;  ///< The size of the whole pixels in which everything moves, if any.

 private:
  struct Riding {
    Ticks seen = 0;
    std::uint64_t carrier = kNoShape;  ///< Wide, so that the block has no padding.
    Vec3 travelled{};
  };

  [[nodiscard]] QueryFilter filter_at(const State& state, Ticks time) const;
  [[nodiscard]] ShapeQueries queries_at(State& state, Ticks time) const;

  bool lags_;
  BodySlots body_;
  const ShapeSet* solids_ = nullptr;
  const Collider* collider_ = nullptr;
  Block<Riding> riding_;
};

/// A mover whose settings scripts can assign.
template <class Settings>
class TunedMover : public SolidMover {
 public:
  void allocate(Builder& builder, Actor& actor) override {
    SolidMover::allocate(builder, actor);
    tunables_.allocate(builder, actor);
  }

 protected:
  using SolidMover::SolidMover;

  Tunables<Settings> tunables_;
};

constexpr Vec3 level_part(Vec3 v) { return {v.x, 0, v.z}; }
constexpr Vec3 upright_part(Vec3 v) { return {0, v.y, 0}; }
/// `v` less its part along the unit vector `normal`.
constexpr Vec3 flatten(Vec3 v, Vec3 normal) { return v - normal * dot(v, normal); }

/// Whether the body's core is over the obstacle wherever its feet are in `area`.
constexpr bool lies_under(const Obstacle& obstacle, const Box& area) {
  const Box& core = obstacle.core;
  return !is_paired(obstacle.shape) && core.min.x < area.min.x && area.max.x < core.max.x &&
         core.min.z < area.min.z && area.max.z < core.max.z;
}

/// Moves the body by `motion`, sliding along what it meets and keeping `clearance` ahead of it.
void glide(ShapeQueries& queries, Vec3& feet, Vec3 motion, double clearance);

/// Likewise, but it stops at what it meets. A body that moves in whole pixels goes by the nearest
/// number of them, one axis at a time.
Hit advance(ShapeQueries& queries, Vec3& feet, Vec3 motion, double clearance);

/// Adds the solids that lie flush with the floor, within `gap` under the body, to its contacts.
void note_floor_tiles(MoveContext& context, double gap);

/// Frees an overlapping body, and restores its `skin` where there is room.
void push_out(ShapeQueries& queries, Vec3& feet, double skin);

/// Lets the moving solids that run into the body push it, by calling `push` with each shove that
/// is over `least`. The pusher is not in the body's way meanwhile, and the carrier never pushes.
void take_shoves(MoveContext& context, double clearance, double least,
                 FunctionRef<void(Vec3)> push);

/// Calls `push` with the move of the carrier, unless a script has put the body over `reach` from
/// it, and then takes every shove.
void follow_moving_solids(MoveContext& context, double clearance, double reach,
                          FunctionRef<void(Vec3)> push);

}  // namespace feelbench
