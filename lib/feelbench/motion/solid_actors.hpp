#pragma once

#include "feelbench/motion/physics_body.hpp"

// How actors keep their poses in the crowd up to date, and push one another.

namespace feelbench {

/// Puts a solid actor in the crowd, and adds to any actor the work around its moves.
void join_crowd(Builder& builder, PhysicsBody& body);

/// Comes before a move by `motion`: pushes the pushable actors that are in its way.
void before_move_in_crowd(const PhysicsBody& body, State& state, Vec3 motion);
/// Adds those to the move's contacts, and shows the others where the body has got to.
void after_move_in_crowd(const PhysicsBody& body, State& state);

/// Takes in what has changed the solid actors outside their moves.
void refresh_crowd(const Space& space, State& state);

/// What pushes or carries an actor steps before it, so that no row shows the two overlapping.
int turn_of(const PhysicsBody& body, const State& start);

}  // namespace feelbench
