#include "feelbench/motion/live/body.hpp"

#include <algorithm>
#include <array>

namespace feelbench::live {
namespace {

/// In metres: more than any solver pushes a body, or looks around it, in a step.
constexpr double kSolverReach = 1;

/// Which of two materials' rules counts. Unity ranks them differently in 2D.
Combine stronger_rule(Combine a, Combine b, int dims) {
  constexpr std::array kIn2d{Combine::average, Combine::geometric_mean, Combine::multiply,
                             Combine::minimum, Combine::maximum};
  if (dims == 3) return std::max(a, b);
  return std::ranges::find(kIn2d, a) > std::ranges::find(kIn2d, b) ? a : b;
}

}  // namespace

void LiveBody::cover(LiveScene& scene, std::span<const ColliderId> own, Layers mask, double reach,
                     bool solids_move) {
  Box area = scene[own.front()].bounds();
  for (const ColliderId id : own) area = area.joined(scene[id].bounds());
  const auto before = near_.cover(scene, own, area.grown(reach + kSolverReach), mask, solids_move);
  if (!before) return;
  for (Box2dMemory::Touch& touch : box2d_.touches)
    touch.shape = near_.renumbered(touch.shape, *before);
  for (ShapeId& neighbour : box2d_.neighbours) neighbour = near_.renumbered(neighbour, *before);
  for (PhysxMemory::Touch& touch : physx_.touches)
    touch.shape = near_.renumbered(touch.shape, *before);
}

Moved LiveBody::outcome(const MoveContext& context, Vec3 origin) const {
  const Contacts& contacts = context.contacts;
  Moved moved{context.feet - near_.to_feet() - origin, context.vel, contacts.floor.found(),
              contacts.wall.found(), contacts.ceiling.found()};
  for (const Contact& contact : std::span(contacts.all).first(contacts.count)) {
    moved.met.push_back(
        {.collider = near_.piece(contact.shape).collider,
         .point = near_.touching_point(contact.shape, origin + moved.shift, contact.normal),
         .normal = contact.normal});
    moved.own.push_back(near_.own_collider(contact.shape));
  }
  return moved;
}

Moved LiveBody::move_character(LiveScene& scene, ColliderId own, Layers mask,
                               const UnitySettings& settings, Vec3 motion) {
  cover(scene, {&own, 1}, mask, length(motion) + settings.step_offset + settings.skin_width, false);
  const Vec3 origin = scene[own].state.origin;
  Contacts contacts;
  const Vec3 unused;
  MoveContext context{near_.queries(0), contacts, origin + near_.to_feet(), motion, 1, false, 0,
                      kNoShape,         unused};
  move_as_unity(settings, context);
  return outcome(context, origin);
}

Moved LiveBody::step_rigid(LiveScene& scene, std::span<const ColliderId> own, Layers mask,
                           RigidSettings settings, Vec3 velocity, double dt, bool placed) {
  if (own.empty()) {
    if (scene.dims() == 2) velocity = box2d_limited(settings, velocity, dt);
    return {velocity * dt, velocity};
  }
  cover(scene, own, mask, length(velocity) * dt, true);
  const Vec3 origin = scene[own.front()].state.origin;
  const Vec3 start = origin + near_.to_feet();
  Contacts contacts;
  const Vec3 unused;
  MoveContext context{
      near_.queries(to_ticks(dt)), contacts, start, velocity, dt, false, 0, kNoShape, unused};

  // Each pair of colliders has its own rule, so the solver is given the results, to multiply by 1.
  settings.friction = settings.bounciness = 1;
  settings.friction_combine = settings.bounce_combine = static_cast<double>(Combine::multiply);
  const auto material_of = [&](const Obstacle& solid) {
    const PhysicsMaterial& a = scene[near_.own_collider(solid.shape)].state.material;
    const PhysicsMaterial& b = scene[near_.piece(solid.shape).collider].state.material;
    return Material{combined(a.friction, b.friction,
                             stronger_rule(a.friction_combine, b.friction_combine, scene.dims())),
                    combined(a.bounciness, b.bounciness,
                             stronger_rule(a.bounce_combine, b.bounce_combine, scene.dims()))};
  };
  Surroundings surroundings(settings, material_of, context, 0, last_start_.value_or(start), {});
  if (scene.dims() == 2) {
    box2d_step(settings, context, surroundings, box2d_, placed || !last_start_);
  } else {
    physx_step(settings, context, surroundings, physx_, placed || !last_start_);
  }
  last_start_ = start;
  return outcome(context, origin);
}

Vec3 free_velocity(int dims, const RigidSettings& settings, Vec3 velocity, Vec3 acceleration,
                   double dt) {
  return dims == 2 ? box2d_velocity(settings, velocity, acceleration, dt)
                   : physx_velocity(settings, velocity, acceleration, dt);
}

}  // namespace feelbench::live
