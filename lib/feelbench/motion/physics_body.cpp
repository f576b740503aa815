#include "feelbench/motion/physics_body.hpp"

#include <utility>

#include "feelbench/kernel/builder.hpp"

namespace feelbench {

PhysicsBody::PhysicsBody(Builder& builder, Actor& owner, BodySettings settings)
    : actor(owner),
      world(*builder.model().world),
      mover(owner.components.find<SolidMover>()),
      collider(std::move(settings), builder.layout(), owner.name, world, mover != nullptr,
               builder.model().pixels) {
  actor.components.add(collider);
  if (mover != nullptr) mover->attach(collider);
  for (const std::string& tag : world.tags()) {
    other_tags.push_back(
        builder.layout().number(actor.name + ".other.tags." + tag, 0, {.traced = false}));
  }
}

QueryFilter PhysicsBody::view(const State& state) const {
  if (mover != nullptr) return mover->view(state);
  QueryFilter seen = collider.view(state);
  seen.time = state.moment.game_now;
  return seen;
}

void PhysicsBody::send(State& state, EventId event, const ShapeSet& pieces, const Touch& touch,
                       Ticks time) const {
  const Shape& piece = pieces[touch.piece];
  state.set(actor.other.pos, piece.bounds.centre() + pieces.offset(touch.piece, time));
  state.set(actor.other.vel, pieces.velocity(touch.piece, time));
  state.set(actor.other.normal, touch.normal);
  for (std::size_t bit = 0; bit < other_tags.size(); ++bit) {
    state.set_flag(other_tags[bit], ((piece.tags >> bit) & 1) != 0);
  }
  actor.machine.dispatch(state, event);
}

}  // namespace feelbench
