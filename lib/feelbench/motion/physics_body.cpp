#include "feelbench/motion/physics_body.hpp"

#include <utility>

#include "feelbench/kernel/builder.hpp"

namespace feelbench {

PhysicsBody::PhysicsBody(Builder& builder, Actor& owner, BodySettings settings)
    : actor(owner),
      world(*builder.model().world),
      mover(owner.components.find<SolidMover>()),
      collider(std::move(settings), builder.layout(), owner.name, world, mover != nullptr,
               builder.model().length_unit) {
  actor.components.add(collider);
  if (mover != nullptr) mover->attach(collider);
  for (const std::string& tag : world.tags()) {
    other_tags.push_back(
        builder.layout().number(actor.name + ".other.tags." + tag, 0, {.traced = false}));
  }
}

QueryFilter PhysicsBody::filter(const State& state) const {
  if (mover != nullptr) return mover->filter(state);
  QueryFilter seen = collider.filter(state);
  seen.time = state.moment.game_now;
  return seen;
}

void PhysicsBody::send(State& state, EventId event, const ShapeSet& shapes, const Contact& contact,
                       Ticks time) const {
  const Shape& shape = shapes[shapes[contact.shape].whole];
  state.set(actor.other.pos, shape.bounds.centre() + shapes.offset(contact.shape, time));
  state.set(actor.other.vel, shapes.velocity(contact.shape, time));
  state.set(actor.other.normal, contact.normal);
  for (std::size_t bit = 0; bit < other_tags.size(); ++bit) {
    state.set_flag(other_tags[bit], ((shape.tags >> bit) & 1) != 0);
  }
  actor.machine.dispatch(state, event);
}

}  // namespace feelbench
