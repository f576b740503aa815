#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "feelbench/kernel/actor.hpp"
#include "feelbench/motion/crowd_past.hpp"
#include "feelbench/motion/solid_mover.hpp"

namespace feelbench {

class Builder;

/// What the last move met, and where it ended.
struct LastSlide {
  Contacts contacts{};
  Vec3 feet{};
};

/// The way that a script's moves took.
struct Path {
  struct Leg {
    Vec3 from;
    Vec3 to;
  };

  std::uint64_t count = 0;
  std::array<Leg, 16> legs{};
};

/// A script's moves, since events were last sent.
struct Moves {
  Contacts met;
  std::uint64_t slid = 0;  ///< Whether any of them set `grounded` and its like.
  Path path;
};

/// One actor, as the parts of the physics see it.
struct PhysicsBody {
  PhysicsBody(Builder& builder, Space& its_space, Actor& owner, const BodySettings& settings);

  /// How the body sees the solids, between moves.
  [[nodiscard]] QueryFilter filter(const State& state) const;
  [[nodiscard]] ShapeQueries queries(State& state) const;
  /// Fills `other.*` with a solid, actor or trigger as it stands at `time`, and sends the event.
  void send(State& state, EventId event, const ShapeSet& shapes, const Contact& contact,
            Ticks time) const;

  Actor& actor;
  Space& space;
  const World& world;
  const Mover& own_mover;
  SolidMover* mover;  ///< The same, or null if solids do not stop it.
  Collider collider;
  std::vector<Slot> other_tags;  ///< For each of the space's tags.
  Slot other_collider;

  ShapeId id = kNoShape;  ///< In the crowd, if it is solid.
  bool interpolated;
  CrowdPast past;
  Block<Contacts> pushed;  ///< By the move under way.

  // These exist only if its scripts need them.
  std::optional<Block<LastSlide>> last_slide;
  std::optional<Block<Moves>> unreported;
  std::optional<Block<Path>> path;  ///< That events are being sent for.
};

/// Sends `landed`, `left_ground`, `hit_wall`, `hit_ceiling` and `collision_enter` after each move,
/// and defines `touches`.
void watch_contacts(Builder& builder, const PhysicsBody& body);
/// Sends `trigger_enter.NAME`, `trigger_stay.NAME` and `trigger_exit.NAME` after each move.
void watch_triggers(Builder& builder, const PhysicsBody& body);
/// Defines `test_move` and `overlaps` in the actor's lines.
void define_body_queries(Builder& builder, const PhysicsBody& body);
/// Defines `raycast`, and the casts and overlaps of shapes. Without a `body` they ignore nothing.
void define_casts(script::Scope& scope, Space& space, const PhysicsBody* body);
/// Defines `move`, `move_and_slide`, `move_and_collide`, `slide_count` and `slide_collision`.
void define_moves(Builder& builder, PhysicsBody& body);
/// Adds the work that those need, once all scripts are compiled.
void finish_moves(PhysicsBody& body);

}  // namespace feelbench
