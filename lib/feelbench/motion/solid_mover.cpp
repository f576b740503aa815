#include "feelbench/motion/solid_mover.hpp"
#include "feelbench/kernel/builder.hpp"

namespace feelbench {
namespace {

constexpr int kMostGlides = 4;
constexpr int kMostShoves = 3;
constexpr int kMostPushesOut = 4;
/// As a share of a pixel: a body that moves in pixels is this much smaller on every side, so that
/// rounding never turns resting against a solid into overlapping it.
constexpr double kPixelInset = 1e-6;

BodyShape inset(BodyShape body, double by) {
  if (body.radius > 0) {
    body.radius -= by;
  } else {
    body.half = highest_parts(body.half - Vec3{by, by, by}, {});
  }
  return body;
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
    filter.body = inset(filter.body, std::min(pixel_, filter.body.girth()) * kPixelInset);
  }
  return filter;
}

QueryFilter SolidMover::filter(const State& state) const {
  return filter_at(state, state[riding_].seen);
}

void SolidMover::move(State& state, double dt) const {
  const Ticks time = lags_ ? state.moment.move_begin : state.moment.move_end;
  Contacts& contacts = state[collider_->contacts];
  contacts.clear();
  Riding& riding = state[riding_];
  MoveContext context{{*solids_, state, collider_->broad_phase, filter_at(state, time)},
                      contacts,
                      state.get(body_.pos),
                      state.get(body_.vel),
                      dt,
                      state.flag(body_.grounded),
                      riding.seen,
                      static_cast<ShapeId>(riding.carrier)};
  if (collider_->collides(state)) {
    resolve(state, context);
  } else {
    pass_through(state, context);
    context.carrier = kNoShape;
  }
  if (solids_->any_moves()) {
    const bool rides = context.carrier != kNoShape && solids_->moves(context.carrier);
    riding = {time, rides ? context.carrier : kNoShape};
  }
  state.set(body_.pos, context.feet);
  state.set(body_.vel, context.vel);
  state.set_flag(body_.grounded, contacts.floor.found());
  state.set_flag(body_.on_wall, contacts.wall.found());
  state.set_flag(body_.on_ceiling, contacts.ceiling.found());
  state.set(collider_->floor_normal, contacts.floor.normal);
  state.set(collider_->wall_normal, contacts.wall.normal);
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

void note_floor_tiles(MoveContext& context, double gap) {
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
    if (queries.gap(queries.obstacle(context.carrier), context.feet + shift, reach).size > reach) {
      context.carrier = kNoShape;
    } else {
      queries.leave_out(context.carrier);
      push(shift);
      queries.leave_out(kNoShape);
    }
  }
  take_shoves(context, clearance, 0, push);
}

}  // namespace feelbench
