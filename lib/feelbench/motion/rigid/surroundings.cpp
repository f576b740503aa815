#include "feelbench/motion/rigid/surroundings.hpp"

#include <algorithm>
#include <cmath>

namespace feelbench {
namespace {

/// In metres: a body no deeper than this in a one-way solid is still on top of it.
constexpr double kOneWayDepth = 0.01;
/// In metres a second: a body that parts from a solid more slowly is resting on it.
constexpr double kRestingSpeed = 0.01;
/// In metres: what stands out from a plane by less lies in it.
constexpr double kFlush = 1e-4;

}  // namespace

Vec3 Surroundings::shift(const Obstacle& solid) const {
  if (!solid.moves || yields(solid)) return {};
  const ShapeQueries& queries = context_.queries;
  if (is_actor(solid.shape)) return queries.velocity(solid.shape) * context_.dt;
  return queries.offset(solid.shape, queries.time()) - queries.offset(solid.shape, begin_);
}

double Surroundings::longest_shift() const {
  return std::max(context_.queries.shapes().top_speed() * context_.dt, actors_shift_.value_or(0));
}

Surface Surroundings::surface(const Obstacle& solid, Vec3 normal) const {
  const Material material = is_actor(solid.shape) ? Material{} : material_of_(solid);
  const auto rule = [](double choice) { return static_cast<Combine>(static_cast<int>(choice)); };
  const Combine friction_rule = rule(settings_.friction_combine);
  const Combine bounce_rule = rule(settings_.bounce_combine);
  const double friction = material.friction.value_or(settings_.usual_friction);
  // An actor that yields drags along only a body that stands on it. Side by side, each would make
  // up the whole of their difference in speed, and so drive the other ever faster.
  if (yields(solid) && normal.y < kSideways) {
    return {solid.shape, {}, 0, combined(settings_.bounciness, 0, bounce_rule), true};
  }
  const Vec3 velocity = yields(solid) ? flatten(context_.queries.velocity(solid.shape), normal)
                                      : shift(solid) / context_.dt;
  return {solid.shape, velocity, combined(settings_.friction, friction, friction_rule),
          combined(settings_.bounciness, material.bounciness, bounce_rule), yields(solid)};
}

bool Surroundings::stops(const Obstacle& solid, Vec3 feet, Vec3 normal, bool held) const {
  if (!solid.one_way) return true;
  if (normal.y < kOneWayFloor) return false;
  const auto is_over = [&](Vec3 at) {
    const Gap gap = context_.queries.gap(solid, at, kInfinity);
    return gap.size >= -kOneWayDepth * settings_.metre && gap.normal.y >= 0;
  };
  return held || is_over(feet) || is_over(earlier_ + shift(solid) * 2);
}

bool Surroundings::hides(const Contact& deeper, const Contact& other) const {
  const ShapeSet& shapes = context_.queries.shapes();
  if (is_actor(other.shape) || own_part_of(deeper.shape) != own_part_of(other.shape)) return false;
  const Shape& shape = shapes[index_of(other.shape)];
  if (shape.form != Form::facet || whole_of(shapes, deeper.shape) != shape.whole) return false;
  const auto reach = [](const Facet& facet, Vec3 along) {
    return std::max(
        {dot(along, facet.corners[0]), dot(along, facet.corners[1]), dot(along, facet.corners[2])});
  };
  const double flush = kFlush * settings_.metre;
  const Facet facet = shapes.facet(index_of(other.shape));
  const double plane = reach(shapes.facet(index_of(deeper.shape)), deeper.normal);
  const double front = reach(facet, other.normal);
  return std::ranges::none_of(facet.corners, [&](Vec3 corner) {
    return dot(other.normal, corner) > front - flush && dot(deeper.normal, corner) > plane + flush;
  });
}

void Surroundings::note(const Surface& surface, Vec3 normal, bool pushed) {
  const double parting = dot(context_.vel - surface.velocity, normal);
  if (!pushed && parting > kRestingSpeed * settings_.metre) return;
  Contacts& contacts = context_.contacts;
  const Contact contact{normal, surface.shape};
  contacts.note(contact);
  if (normal.y > 0 && normal.y >= settings_.floor_above) {
    if (normal.y <= contacts.floor.normal.y) return;
    contacts.floor = contact;
    floor_velocity_ = surface.velocity;
    context_.carrier = surface.shape;
  } else if (normal.y < 0 && -normal.y >= settings_.floor_above) {
    contacts.ceiling = contact;
  } else {
    contacts.wall = contact;
  }
}

}  // namespace feelbench
