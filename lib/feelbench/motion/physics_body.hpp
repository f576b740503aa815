#pragma once

#include <vector>

#include "feelbench/kernel/actor.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

class Builder;

/// One actor, as the parts of the physics see it.
struct PhysicsBody {
  PhysicsBody(Builder& builder, Actor& owner, BodySettings settings);

  /// How the body sees the solids, between moves.
  [[nodiscard]] QueryFilter filter(const State& state) const;
  /// Fills `other.*` with a shape as it stands at `time`, and sends the event.
  void send(State& state, EventId event, const ShapeSet& shapes, const Contact& contact,
            Ticks time) const;

  Actor& actor;
  const World& world;
  SolidMover* mover;  ///< Null if solids do not stop it.
  Collider collider;
  std::vector<Slot> other_tags;  ///< For each of the world's tags.
};

/// Sends `landed`, `left_ground`, `hit_wall`, `hit_ceiling` and `collision_enter` after each move,
/// and defines `touches`.
void watch_contacts(Builder& builder, const PhysicsBody& body);
/// Sends `trigger_enter.NAME`, `trigger_stay.NAME` and `trigger_exit.NAME` after each move.
void watch_triggers(Builder& builder, const PhysicsBody& body);
/// Defines `raycast`, `test_move` and `overlaps` in the actor's lines.
void define_world_queries(Builder& builder, const PhysicsBody& body);
/// Defines `raycast` outside any actor.
void define_global_raycast(Builder& builder);

}  // namespace feelbench
