#include "feelbench/motion/physics_body.hpp"

#include <utility>

#include "feelbench/kernel/builder.hpp"

namespace feelbench {

PhysicsBody::PhysicsBody(Builder& builder, Space& its_space, Actor& owner,
                         const BodySettings& settings)
    : actor(owner),
      space(its_space),
      world(space.world),
      own_mover(*owner.mover),
      mover(owner.components.find<SolidMover>()),
      collider(settings, builder.layout(), owner.name, space, mover != nullptr,
               builder.model().length_unit),
      other_collider(builder.layout().number(owner.name + ".other.collider", 0, {.traced = false})),
      interpolated(builder.model().clock.interpolates()),
      past(space, owner.index) {
  actor.components.add(collider);
  if (mover != nullptr) mover->attach(collider);
  for (const std::string& tag : space.tags()) {
    other_tags.push_back(
        builder.layout().number(actor.name + ".other.tags." + tag, 0, {.traced = false}));
  }
  if (settings.pushable && mover == nullptr) {
    fail(actor.place, "{} cannot be pushable, since solids do not stop its {} mover", actor.name,
         actor.mover_name);
  }
  if (settings.solid) {
    id = kActorBit | static_cast<ShapeId>(space.members.size());
    const std::span<const BodyPart> parts = collider.broad_phase.parts;
    Crowd::Member member{{parts.begin(), parts.end()}, 0, settings.pushable};
    if (parts.empty()) member.parts.push_back({collider.starting_shape(), {}});
    for (const SourceText& tag : settings.tags) member.tags |= space.tag(tag);
    space.crowd->add(std::move(member));
    space.members.push_back(this);
  }
  collider.broad_phase.onlooker = {id, mover != nullptr && mover->lags(), actor.body.pos};
}

ShapeQueries PhysicsBody::queries(State& state) const {
  past.look(state);
  return {world.solids(), state, collider.broad_phase, filter(state)};
}

QueryFilter PhysicsBody::filter(const State& state) const {
  if (mover != nullptr) return mover->filter(state);
  QueryFilter seen = collider.filter(state);
  seen.time = state.moment.game_now;
  return seen;
}

void PhysicsBody::send(State& state, EventId event, const ShapeSet& shapes, const Contact& contact,
                       Ticks time) const {
  Tags tags = 0;
  if (is_actor(contact.shape)) {
    const Pose& pose = space.crowd->pose(state, contact.shape);
    const Crowd::Member& member = space.crowd->member(contact.shape);
    tags = member.tags;
    state.set(actor.other.pos, bounds_of(pose.body, member.parts, pose.feet).centre());
    state.set(actor.other.vel, pose.velocity);
  } else {
    const Shape& shape = shapes[shapes[contact.shape].whole];
    tags = shape.tags;
    state.set(actor.other.pos, shape.bounds.centre() + shapes.offset(contact.shape, time));
    state.set(actor.other.vel, shapes.velocity(contact.shape, time));
  }
  state[other_collider] = &shapes == &world.solids() ? space.collider_of(contact.shape) : 0;
  state.set(actor.other.normal, contact.normal);
  for (std::size_t bit = 0; bit < other_tags.size(); ++bit) {
    state.set_flag(other_tags[bit], ((tags >> bit) & 1) != 0);
  }
  actor.machine.dispatch(state, event);
}

}  // namespace feelbench
