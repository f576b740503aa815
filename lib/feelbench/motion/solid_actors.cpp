#include "feelbench/motion/solid_actors.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/builder.hpp"

namespace feelbench {
namespace {

/// One push moves a row of at most this many actors.
constexpr int kLongestRow = 16;

void take_body(const PhysicsBody& body, const State& state, Pose& pose) {
  const QueryFilter filter = body.collider.filter(state);
  const bool collides = body.collider.collides(state);
  pose.body = {filter.body.half, filter.body.radius, filter.body.centre};
  pose.ignored = filter.ignored;
  pose.mask = body.mover != nullptr && body.mover->is_stoppable(state) ? filter.mask : 0;
  pose.layers = collides ? body.collider.layers(state) : 0;
  pose.carrier = body.mover != nullptr ? without_parts(body.mover->carrier(state)) : kNoShape;
}

void take_move(const State& state, Vec3 feet, bool teleported, Pose& pose) {
  const Moment& moment = state.moment;
  if (pose.moved_at != moment.move_end || teleported) pose.shift = {};
  if (!teleported) {
    pose.shift += feet - pose.feet;
    pose.travelled += feet - pose.feet;
  }
  pose.feet = feet;
  pose.moved_at = moment.move_end;
  pose.velocity = pose.shift / state[kDtSlot];
}

void show_move(const PhysicsBody& body, State& state) {
  if (body.id == kNoShape) return;
  Pose pose = body.space.crowd->pose(state, body.id);
  take_body(body, state, pose);
  take_move(state, state.get(body.actor.body.pos), state.flag(body.actor.body.teleported), pose);
  body.space.crowd->put(state, body.id, pose);
}

/// A push comes before the body's own step, but is drawn as a part of it.
void interpolate_pushes(const PhysicsBody& body, State& state) {
  const Pose& pose = body.space.crowd->pose(state, body.id);
  if (pose.moved_at != state.moment.move_end || state.flag(body.space.rerunning)) return;
  state.set(body.actor.scripts->earlier_pos, pose.feet - pose.shift);
}

/// Away from zero, so that a push is never too short.
Vec3 in_whole_pixels(Vec3 motion, double pixel) {
  for (int axis = 0; pixel > 0 && axis < 3; ++axis) {
    motion[axis] = sign(motion[axis]) * std::ceil(std::abs(motion[axis]) / pixel - 1e-3) * pixel;
  }
  return motion;
}

void push(const PhysicsBody& body, State& state, Vec3 motion, int row);

/// Pushes aside the pushable actors that a level `motion` would meet, and lists them in `pushed`.
void clear_way(const PhysicsBody& body, State& state, Vec3 feet, Vec3 motion, int row,
               Contacts& pushed) {
  const QueryFilter filter = body.filter(state);
  motion = in_whole_pixels(motion, filter.pixel);
  const double span = length(motion);
  if (span == 0) return;
  const Vec3 direction = motion / span;
  double reach = span + body.mover->resting_gap(state);
  std::array<double, Contacts::kMost> distances{};
  ShapeQueries queries(body.world.solids(), state, body.collider.broad_phase, filter);
  queries.leave_out_riders();
  const double range = reach;
  const Vec3 up = body.mover->up(state);
  queries.each(area_swept(feet, direction * range), [&](const Obstacle& obstacle) {
    const Hit hit = queries.sweep(obstacle, feet, direction * range, 1);
    const bool opposes =
        std::abs(dot(hit.normal, up)) < kSideways && dot(hit.normal, direction) < 0;
    if (!hit.found() || obstacle.one_way || !opposes) return;
    if (!is_actor(hit.shape) || !body.space.crowd->member(hit.shape).pushable) {
      if (dot(hit.normal, direction) < -kSideways) reach = std::min(reach, hit.fraction * range);
      return;
    }
    const std::uint32_t known = pushed.count;
    pushed.note({hit.normal, obstacle.whole});
    if (pushed.count > known) distances.at(known) = range;
    for (std::uint32_t i = 0; i < pushed.count; ++i) {
      if (pushed.all.at(i).shape == obstacle.whole)
        distances.at(i) = std::min(distances.at(i), hit.fraction * range);
    }
  });
  for (std::uint32_t i = 0; i < pushed.count; ++i) {
    const Vec3 away = -normalize(flatten(pushed.all.at(i).normal, up));
    const double depth = (reach - distances.at(i)) * dot(direction, away);
    const PhysicsBody& other = *body.space.members[index_of(pushed.all.at(i).shape)];
    if (depth > 0) push(other, state, away * depth, row + 1);
  }
}

void push(const PhysicsBody& body, State& state, Vec3 motion, int row) {
  const Crowd& crowd = *body.space.crowd;
  // A copy that is run again pushes only the poses of its past.
  const bool real = !state.flag(body.space.rerunning);
  Pose pose = crowd.pose(state, body.id);
  Vec3 feet = real ? state.get(body.actor.body.pos) : pose.feet;
  Contacts pushed;
  if (row < kLongestRow) clear_way(body, state, feet, motion, row, pushed);

  BroadPhase broad_phase = body.collider.broad_phase;
  broad_phase.onlooker.lags = false;
  const QueryFilter filter = body.filter(state);
  ShapeQueries queries(body.world.solids(), state, broad_phase, filter);
  queries.leave_out_riders();
  pose = crowd.pose(state, body.id);
  pose.feet = feet;
  if (filter.pixel > 0) {
    advance(queries, feet, in_whole_pixels(motion, filter.pixel), 0);
  } else {
    // With less room than this, a row against a wall would be wedged.
    glide(queries, feet, motion, body.mover->resting_gap(state));
  }
  take_move(state, feet, false, pose);
  crowd.put(state, body.id, pose);
  if (real) state.set(body.actor.body.pos, feet);
}

}  // namespace

void join_crowd(Builder& builder, PhysicsBody& body) {
  Actor& actor = body.actor;
  actor.components.add(body.past);
  if (body.id != kNoShape) {
    State& start = builder.layout().initial();
    Pose pose{.feet = start.get(actor.body.pos)};
    take_body(body, start, pose);
    body.space.crowd->put(start, body.id, pose);
  }
  if (body.space.any_pushable) body.pushed = builder.layout().scratch_block<Contacts>();
  actor.before_move.emplace_back([&body](State& state) {
    const double dt = state[kDtSlot];
    const bool pushes = body.space.any_pushable && body.mover != nullptr && !body.unreported;
    before_move_in_crowd(body, state, pushes ? body.mover->next_velocity(state, dt) * dt : Vec3{});
  });
  actor.after_move.emplace_back([&body](State& state) { after_move_in_crowd(body, state); });
  if (body.interpolated && body.id != kNoShape && body.space.crowd->member(body.id).pushable)
    actor.before_move.emplace_back([&body](State& state) { interpolate_pushes(body, state); });
  if (actor.playback) {
    actor.playback = [&body, play = std::move(actor.playback)](State& state) {
      play(state);
      show_move(body, state);
    };
  }
}

void before_move_in_crowd(const PhysicsBody& body, State& state, Vec3 motion) {
  body.past.look(state);
  if (!body.space.any_pushable) return;
  state[body.pushed].clear();
  if (body.mover == nullptr || !body.collider.collides(state)) return;
  const Vec3 level = flatten(motion, body.mover->up(state));
  clear_way(body, state, state.get(body.actor.body.pos), level, 0, state[body.pushed]);
}

void after_move_in_crowd(const PhysicsBody& body, State& state) {
  if (body.space.any_pushable) {
    const Contacts& pushed = state[body.pushed];
    for (const Contact& contact : std::span(pushed.all).first(pushed.count))
      state[body.collider.contacts].note(contact);
  }
  show_move(body, state);
}

void refresh_crowd(const Space& space, State& state) {
  space.crowd->forget_index(state);
  for (const PhysicsBody* body : space.members) {
    const Actor& actor = body->actor;
    const bool drawn = body->interpolated && state.flag(actor.scripts->drawn);
    const Vec3 feet = state.get(drawn ? actor.scripts->true_pos : actor.body.pos);
    Pose pose = space.crowd->pose(state, body->id);
    take_body(*body, state, pose);
    const bool placed = state.moment.frame == 0 || state.flag(actor.body.teleported);
    if (feet != pose.feet) take_move(state, feet, placed, pose);
    space.crowd->put(state, body->id, pose);
  }
}

int turn_of(const PhysicsBody& body, const State& start) {
  if (body.id == kNoShape) return 3;
  if (body.mover == nullptr || !body.mover->is_stoppable(start)) return 0;
  return body.space.crowd->member(body.id).pushable ? 2 : 1;
}

}  // namespace feelbench
