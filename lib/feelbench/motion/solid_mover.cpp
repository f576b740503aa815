#include "feelbench/motion/solid_mover.hpp"

#include <cmath>
#include <utility>

#include "feelbench/kernel/builder.hpp"

namespace feelbench {
namespace {

constexpr int kMostGlides = 4;
constexpr int kMostShoves = 3;
constexpr int kMostPushesOut = 4;

/// Events and scripts know solids and actors, but not which of their shapes met.
[[gnu::noinline]] void merge_parts(Contacts& contacts) {
  const std::uint32_t count = std::exchange(contacts.count, 0);
  for (std::uint32_t i = 0; i < count; ++i) {
    contacts.note({contacts.all.at(i).normal, without_parts(contacts.all.at(i).shape)});
  }
  for (Contact* contact : {&contacts.floor, &contacts.wall, &contacts.ceiling})
    contact->shape = without_parts(contact->shape);
}

/// Actors move by parts of a pixel. A rider that cannot goes along by the whole pixels in all that
/// its carrier has travelled, and keeps to the lowest pixel above it. `gap` was between them.
Vec3 carry_in_pixels(const MoveContext& context, Vec3 shift, double gap) {
  const double pixel = context.queries.pixel();
  const auto along = [&](int axis) {
    const double before = context.carrier_travelled[axis];
    return std::rint((before + shift[axis]) / pixel) - std::rint(before / pixel);
  };
  return Vec3{along(0), std::ceil((shift.y - gap) / pixel), along(2)} * pixel;
}

}  // namespace

void SolidMover::allocate(Builder& builder, Actor& actor) {
  body_ = actor.body;
  solids_ = &builder.model().world->solids();
  riding_ = builder.layout().block<Riding>();
  actor.components.add(*this);
}

inline QueryFilter SolidMover::filter_at(const State& state, Ticks time) const {
  QueryFilter filter = collider_->filter(state);
  filter.time = time;
  if (pixel_ > 0) {
    filter.pixel = pixel_;
    filter.body = inset_for_pixels(filter.body, pixel_);
  }
  return filter;
}

QueryFilter SolidMover::filter(const State& state) const {
  return filter_at(state, state[riding_].seen);
}

inline ShapeQueries SolidMover::queries_at(State& state, Ticks time) const {
  const BroadPhase& broad_phase = collider_->broad_phase;
  BroadPhase::Header& near = state[broad_phase.header];
  const bool as_declared = !collider_->assigned(state);
  if (!as_declared || !near.as_declared || near.revision != state.revision) [[unlikely]] {
    near.take(filter_at(state, time), state.revision);
    near.as_declared = as_declared;
  }
  return {*solids_, state, broad_phase, time};
}

Contact SolidMover::move_and_collide(State& state, Vec3 offset) const {
  const Riding& riding = state[riding_];
  Contacts unused;
  MoveContext context{queries_at(state, riding.seen),
                      unused,
                      state.get(body_.pos),
                      {},
                      state[kDtSlot],
                      false,
                      riding.seen,
                      kNoShape,
                      riding.travelled};
  if (dot(offset, up(state)) <= 0) context.queries.leave_out_riders();
  const Contact met = go_straight(state, context, offset);
  state.set(body_.pos, context.feet);
  return met;
}

Contact SolidMover::go_straight(State& state, MoveContext& context, Vec3 offset) const {
  const Hit hit = advance(context.queries, context.feet, offset, clearance(state));
  return {hit.normal, hit.shape};
}

void SolidMover::move(State& state, double dt) const {
  const Ticks time = lags_ ? state.moment.move_begin : state.moment.move_end;
  const Collider& collider = *collider_;
  Contacts& contacts = state[collider.contacts];
  contacts.clear();
  Riding& riding = state[riding_];
  MoveContext context{queries_at(state, time),
                      contacts,
                      state.get(body_.pos),
                      state.get(body_.vel),
                      dt,
                      state.flag(body_.grounded),
                      riding.seen,
                      static_cast<ShapeId>(riding.carrier),
                      riding.travelled};
  if (collider.broad_phase.crowd != nullptr && dot(context.vel, up(state)) <= 0) [[unlikely]]
    context.queries.leave_out_riders();
  if (collider.collides(state)) {
    resolve(state, context);
  } else {
    pass_through(state, context);
    context.carrier = kNoShape;
  }
  if (context.queries.any_moves()) {
    // An actor passes through those that ride it, so none may ride its side.
    const bool leans =
        is_actor(context.carrier) && dot(contacts.floor.normal, up(state)) < kSideways;
    const ShapeId carrier = leans ? kNoShape : context.carrier;
    riding = {time, carrier != kNoShape && context.queries.moves(carrier) ? carrier : kNoShape};
    if (is_actor(carrier)) riding.travelled = context.queries.offset(carrier, time);
  }
  if (!collider.broad_phase.plain) merge_parts(contacts);
  state.set(body_.pos, context.feet);
  state.set(body_.vel, context.vel);
  state.set_flag(body_.grounded, contacts.floor.found());
  state.set_flag(body_.on_wall, contacts.wall.found());
  state.set_flag(body_.on_ceiling, contacts.ceiling.found());
  state.set(collider.floor_normal, contacts.floor.normal);
  state.set(collider.wall_normal, contacts.wall.normal);
}

void glide(ShapeQueries& queries, Vec3& feet, Vec3 motion, double clearance) {
  for (int slide = 0; slide < kMostGlides; ++slide) {
    const double span = length(motion);
    if (span <= clearance * 1e-6) return;
    const Vec3 direction = motion / span;
    const Hit hit = queries.cast(feet, direction * (span + clearance));
    if (!hit.found()) {
      feet += motion;
      return;
    }
    const double gone = std::max(0.0, hit.fraction * (span + clearance) - clearance);
    feet += direction * gone;
    motion = flatten(direction * (span - gone), hit.normal);
  }
}

Hit advance(ShapeQueries& queries, Vec3& feet, Vec3 motion, double clearance) {
  const double pixel = queries.pixel();
  if (pixel == 0) {
    const double span = length(motion);
    if (span == 0) return {};
    const Hit hit = queries.cast(feet, motion * ((span + clearance) / span));
    feet += motion *
            (hit.found() ? std::max(0.0, hit.fraction * (span + clearance) - clearance) / span : 1);
    return hit;
  }
  for (const int axis : {0, 2, 1}) {
    const double pixels = std::nearbyint(motion[axis] / pixel);
    Vec3 along;
    along[axis] = pixels * pixel;
    const Hit hit = pixels == 0 ? Hit{} : queries.cast(feet, along);
    feet[axis] += (hit.found() ? std::trunc(hit.fraction * pixels) : pixels) * pixel;
    if (hit.found()) return hit;
  }
  return {};
}

[[gnu::noinline]] void note_floor_tiles(MoveContext& context, double gap) {
  if (context.contacts.floor.normal != kUp) return;
  const Vec3 feet = context.feet;
  const double sole = feet.y - context.queries.body().radius;
  context.queries.each({feet - kUp * gap, feet}, [&](const Obstacle& tile) {
    if (tile.hull < 0 && std::abs(sole - tile.core.max.y) <= gap &&
        lies_under(tile, {feet, feet})) {
      context.contacts.note({kUp, tile.shape});
    }
  });
}

void push_out(ShapeQueries& queries, Vec3& feet, double skin) {
  for (int push = 0; push < kMostPushesOut; ++push) {
    const auto overlap = queries.nearest(feet, skin * (1 - 1e-6));
    if (!overlap) return;
    glide(queries, feet, overlap->gap.normal * (skin - overlap->gap.size), skin);
  }
  if (!queries.nearest(feet, 0)) return;
  if (const auto out = queries.way_out(feet)) {
    feet += *out;
    glide(queries, feet, normalize(*out) * skin, skin);
  }
}

void take_shoves(MoveContext& context, double clearance, double least,
                 FunctionRef<void(Vec3)> push) {
  ShapeQueries& queries = context.queries;
  std::array<ShapeId, kMostShoves + 1> done{};
  done[0] = context.carrier;
  for (std::size_t count = 1; count < done.size(); ++count) {
    const auto shove = queries.shove(context.feet, context.since, clearance, {done.data(), count});
    if (!shove || length(shove->motion) <= least) return;
    queries.leave_out(shove->shape);
    push(shove->motion);
    queries.leave_out(kNoShape);
    context.contacts.note({shove->normal, shove->shape});
    done[count] = shove->shape;
  }
}

void follow_moving_solids(MoveContext& context, double clearance, double reach,
                          FunctionRef<void(Vec3)> push) {
  ShapeQueries& queries = context.queries;
  if (context.carrier != kNoShape) {
    const Vec3 shift = context.shift_of(context.carrier);
    const double gap =
        queries.gap(queries.obstacle(context.carrier), context.feet + shift, reach).size;
    if (gap > reach) {
      context.carrier = kNoShape;
    } else {
      queries.leave_out(context.carrier);
      const bool rounds = is_actor(context.carrier) && queries.pixel() > 0;
      push(rounds ? carry_in_pixels(context, shift, gap) : shift);
      queries.leave_out(kNoShape);
    }
  }
  take_shoves(context, clearance, 0, push);
}

}  // namespace feelbench
