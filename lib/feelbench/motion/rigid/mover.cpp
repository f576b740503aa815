#include "feelbench/motion/rigid/mover.hpp"

#include <optional>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/rigid/manifold.hpp"

namespace feelbench {

void RigidMover::allocate(Builder& builder, Actor& actor) {
  TunedMover::allocate(builder, actor);
  Layout& layout = builder.layout();
  world_ = builder.model().world.get();
  planar_ = layout.dims() == 2;
  force_ = layout.vec();
  impulse_ = layout.vec();
  floor_velocity_ = layout.vector(actor.name + ".floor_velocity", {}, {.traced = false});
  last_step_ = layout.block<LastStep>();
  if (planar_) {
    box2d_ = layout.block<Box2dMemory>();
  } else {
    physx_ = layout.block<PhysxMemory>();
  }
  define_functions(builder, actor);
}

void RigidMover::define_functions(Builder& builder, const Actor& actor) const {
  const auto adds_to = [](VecSlot total) -> script::Binder {
    return [total](script::Call& call) {
      call.emit([total, added = call.value(0)](State& state) {
        state.set(total, state.get(total) + added.read(state));
      });
      return script::Value::none();
    };
  };
  const script::Binder kicks = [this, vel = actor.body.vel](script::Call& call) {
    call.emit([this, vel, impulse = call.value(0)](State& state) {
      tunables_.with_current(state, [&](const RigidSettings& settings) {
        if (settings.kinematic != 0) return;
        state.set(vel, state.get(vel) + impulse.read(state) / settings.mass);
      });
    });
    return script::Value::none();
  };
  script::Scope& scope = builder.scope(actor);
  scope.define_function({"add_force(force: vector)", "", "vel"}, adds_to(force_));
  scope.define_function({"add_impulse(impulse: vector)", "", "vel"},
                        planar_ ? kicks : adds_to(impulse_));
}

void RigidMover::halt(State& state) const {
  state.set(force_, {});
  state.set(impulse_, {});
}

double RigidMover::clearance(const State& /*state*/) const {
  return planar_ ? 2 * kPolygonSkin * tunables_.declared.metre : 0;
}

double RigidMover::touching_gap(const State& state) const {
  if (planar_) return clearance(state);
  return tunables_.with_current(
      state, [](const RigidSettings& settings) { return 2 * settings.contact_offset; });
}

double RigidMover::resting_gap(const State& state) const { return 1.001 * touching_gap(state); }

bool RigidMover::is_stoppable(const State& state) const {
  return tunables_.with_current(
      state, [](const RigidSettings& settings) { return settings.kinematic == 0; });
}

Vec3 RigidMover::next_velocity(const State& state, double dt) const {
  const Vec3 vel = SolidMover::next_velocity(state, dt);
  return tunables_.with_current(
      state, [&](const RigidSettings& settings) { return accelerated(settings, state, vel, dt); });
}

Vec3 RigidMover::accelerated(const RigidSettings& settings, const State& state, Vec3 vel,
                             double dt) const {
  if (settings.kinematic != 0) return vel;
  vel += state.get(impulse_) / settings.mass;
  const Vec3 acceleration =
      state.get(force_) / settings.mass - kUp * (settings.gravity * settings.gravity_scale);
  return planar_ ? box2d_velocity(settings, vel, acceleration, dt)
                 : physx_velocity(settings, vel, acceleration, dt);
}

void RigidMover::resolve(State& state, MoveContext& context) const {
  tunables_.with_current(state, [&](const RigidSettings& settings) {
    if (settings.kinematic != 0) {
      pass_through(state, context);
      return;
    }
    context.vel = accelerated(settings, state, context.vel, context.dt);
    halt(state);
    context.carrier = kNoShape;
    const Crowd* crowd = collider().broad_phase.crowd;
    LastStep& last = state[last_step_];
    const Vec3 start = context.feet;
    const bool placed = last.taken == 0 || last.to != start;
    const auto material_of = [this](const Obstacle& solid) {
      return world_->definition().solids[solid.whole].material;
    };
    Surroundings surroundings(
        settings, material_of, context, state.moment.move_begin,
        last.taken != 0 ? last.from : start,
        crowd != nullptr ? std::optional(crowd->longest_shift(state)) : std::nullopt);
    if (planar_) {
      box2d_step(settings, context, surroundings, state[box2d_], placed);
    } else {
      physx_step(settings, context, surroundings, state[physx_], placed);
    }
    last = {start, context.feet, 1};
    state.set(floor_velocity_, surroundings.floor_velocity());
  });
}

void RigidMover::pass_through(State& state, MoveContext& context) const {
  tunables_.with_current(state, [&](const RigidSettings& settings) {
    context.vel = accelerated(settings, state, context.vel, context.dt);
    if (planar_) context.vel = box2d_limited(settings, context.vel, context.dt);
  });
  halt(state);
  context.feet += context.vel * context.dt;
  context.carrier = kNoShape;
  state.set(floor_velocity_, {});
  state[last_step_] = {};
  if (planar_) {
    state[box2d_] = {};
  } else {
    state[physx_] = {};
  }
}

}  // namespace feelbench
