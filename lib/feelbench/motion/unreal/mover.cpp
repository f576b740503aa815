#include "feelbench/motion/unreal/mover.hpp"

#include <algorithm>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/unreal/velocity.hpp"

namespace feelbench {

void UnrealMover::allocate(Builder& builder, Actor& actor) {
  TunedMover::allocate(builder, actor);
  Layout& layout = builder.layout();
  slots_ = actor.body;
  input_ = layout.vec();
  jump_asked_ = layout.slot();
  jump_held_ = layout.slot();
  jump_count_ = layout.number(actor.name + ".jump_current_count");
  jump_left_ = layout.number(actor.name + ".jump_force_time_remaining");
  floor_rise_ = layout.slot();
  has_moved_ = layout.slot();
  define_functions(builder, actor);
}

void UnrealMover::define_functions(Builder& builder, const Actor& actor) const {
  script::Scope& scope = builder.scope(actor);
  scope.define_function({"add_movement_input(direction: vector)", "", "vel"},
                        [this](script::Call& call) {
                          call.emit([this, added = call.value(0)](State& state) {
                            state.set(input_, state.get(input_) + added.read(state));
                          });
                          return script::Value::none();
                        });
  scope.define_function({"jump()", "", "vel"}, [this](script::Call& call) {
    call.emit([this](State& state) { state[jump_asked_] = state[jump_held_] = 1; });
    return script::Value::none();
  });
  scope.define_function({"stop_jumping()", "", "vel"}, [this](script::Call& call) {
    call.emit([this](State& state) { state[jump_held_] = 0; });
    return script::Value::none();
  });
}

void UnrealMover::fit_body(BodySettings& body) const {
  if (!body.more.empty() || body.outline || body.offset != Vec3{})
    fail(body.place, "the unreal mover finds its floor with one capsule or box, with no offset");
  if (body.kind != BodySettings::Kind::point) return;
  // A new Character's capsule.
  body.kind = BodySettings::Kind::capsule;
  body.size = Vec3{34, 176, 0} * tunables_.declared.centimetre;
}

void UnrealMover::halt(State& state) const {
  state.set(input_, {});
  state[jump_asked_] = state[jump_left_] = 0;
}

Vec3 UnrealMover::next_velocity(const State& state, double dt) const {
  return tunables_.with_current(state, [&](const unreal::Settings& settings) {
    const Vec3 vel = state.get(slots_.vel);
    const bool walks = state.flag(slots_.grounded) || !state.flag(has_moved_);
    const auto steer = walks ? unreal::walking_velocity : unreal::falling_velocity;
    return steer(settings, level_part(vel), input(state), dt) + upright_part(vel);
  });
}

unreal::Character UnrealMover::begin(State& state, const unreal::Settings& settings,
                                     MoveContext& context) const {
  unreal::Character character{input(state), state[jump_left_], state[floor_rise_],
                              context.was_grounded && context.vel.y <= 0};
  if (state.flag(jump_asked_)) {
    const double used = context.was_grounded ? 0 : std::max(state[jump_count_], 1.0);
    if (used < settings.jump_max_count) {
      state[jump_count_] = used + 1;
      context.vel.y = std::max(context.vel.y, settings.jump_z_velocity);
      character.jump_left = settings.jump_max_hold_time;
      character.walking = false;
    }
  }
  if (!state.flag(jump_held_)) character.jump_left = 0;
  return character;
}

void UnrealMover::end(State& state, const unreal::Character& character) const {
  state.set(input_, {});
  state[jump_asked_] = 0;
  state[has_moved_] = 1;
  state[jump_left_] = character.jump_left;
  state[floor_rise_] = character.walking ? character.floor_rise : 0;
  if (character.walking) state[jump_count_] = 0;
}

void UnrealMover::resolve(State& state, MoveContext& context) const {
  tunables_.with_current(state, [&](const unreal::Settings& settings) {
    ShapeQueries& queries = context.queries;
    const double skin = settings.skin();
    Vec3 base_velocity;
    if (queries.any_moves()) {
      follow_moving_solids(context, skin, 2 * settings.highest_hover(),
                           [&](Vec3 by) { glide(queries, context.feet, by, skin); });
      if (context.carrier != kNoShape) base_velocity = queries.velocity(context.carrier);
    }
    if (queries.nearest(context.feet, 0)) push_out(queries, context.feet, skin);

    QueryFilter seen = collider().filter(state);
    seen.time = queries.time();
    unreal::FloorFinder floors(settings, queries, state, collider().broad_phase, seen);
    // A character starts out walking, if there is a floor within a step.
    if (!state.flag(has_moved_) && context.vel.y == 0)
      context.was_grounded = floors.while_walking(context.feet, kInfinity).has_value();
    unreal::Character character = begin(state, settings, context);
    unreal::Move(settings, context, floors, character).run();
    // The base has carried it through this move, so its velocity counts from the next.
    if (!character.walking) context.vel += base_velocity;
    context.carrier = context.contacts.floor.shape;
    end(state, character);
  });
}

void UnrealMover::pass_through(State& state, MoveContext& context) const {
  tunables_.with_current(state, [&](const unreal::Settings& settings) {
    unreal::Character character = begin(state, settings, context);
    character.walking = false;
    context.feet += unreal::fly(settings, character, context.vel, context.dt) * context.dt;
    end(state, character);
  });
}

}  // namespace feelbench
