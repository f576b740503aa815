#include "feelbench/motion/godot/mover.hpp"

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/engine_note.hpp"
#include "feelbench/motion/godot/exact_motion_test.hpp"
#include "feelbench/motion/godot/jolt.hpp"
#include "feelbench/motion/godot/motion_test.hpp"
#include "feelbench/motion/godot/plain_motion_test.hpp"
#include "feelbench/motion/godot/slide.hpp"

namespace feelbench {
namespace {

using godot::AnyUp;
using godot::CoarseTest;
using godot::ExactMotionTest;
using godot::FloorMoveCache;
using godot::GodotPhysicsTest;
using godot::JoltTest;
using godot::PlainMotionTest;
using godot::RestCache;
using godot::Slide;
using godot::SlideStart;
using godot::UpIsY;

constexpr EngineNote kOnJolt{"Set the project's 3D physics engine to Jolt Physics."};

/// What lies within reach of a whole move.
struct Survey {
  int solids = 0;
  /// If not `kNoShape`, every solid is a box with this one's top, and this one is always underfoot.
  ShapeId floor = kNoShape;
  double gap = 0;
  int points = 0;  ///< That Godot would find on the floor.
};

Survey survey(const GodotSettings& settings, MoveContext& context) {
  const Vec3 feet = context.feet;
  const double margin = settings.safe_margin;
  const Box area = area_swept(feet, context.vel * context.dt).grown(3 * margin);
  Box reach = area;
  if (context.was_grounded) reach.min.y -= settings.floor_snap_length;

  const double radius = context.queries.body().radius;
  Survey found;
  bool level = true;
  context.queries.each(reach, [&](const Obstacle& obstacle) {
    const double gap = feet.y - obstacle.core.max.y - radius;
    const double least =
        obstacle.one_way ? std::max(-margin, margin - settings.one_way_margin) : -margin;
    level = level && obstacle.hull < 0 && gap >= least && (found.solids == 0 || gap == found.gap);
    found.gap = gap;
    ++found.solids;
    if (!lies_under(obstacle, area)) return;
    const bool round = radius > 0;
    found.points += round ? 1 : 2 * (context.queries.shapes().dims() - 1);
    const bool may_slip =
        obstacle.one_way && !round &&
        !lies_under(obstacle, area.grown(godot::most_overshoot(context.queries.body())));
    if (!may_slip) found.floor = obstacle.shape;
  });
  if (!level) found.floor = kNoShape;
  return found;
}

inline void slide_on_floor(const GodotSettings& settings, bool flat, bool was_grounded,
                           Contacts& contacts, FloorMoveCache& stride) {
  const FloorMoveCache::Given& given = stride.given;
  PlainMotionTest sweep(settings.safe_margin, given.girth, given.points);
  const Vec3 start{0, given.gap, 0};
  Slide<PlainMotionTest, UpIsY> slide(settings, sweep, contacts,
                                      {start, given.vel, given.dt, was_grounded, flat, kUp});
  slide.run();
  stride.shift = slide.feet() - start;
  stride.vel = slide.vel();
  stride.grounded = contacts.floor.found();
}

/// Works out the move that `stride` is given.
[[gnu::flatten, gnu::noinline]] void make_stride(const GodotSettings& settings, bool flat,
                                                 Contacts& contacts, FloorMoveCache& stride) {
  const bool was_grounded = stride.given.was_grounded;
  if (!flat || !was_grounded || !settings.stops_on_slope || settings.constant_speed)
    return slide_on_floor(settings, flat, was_grounded, contacts, stride);
  // Running in 2D with Godot's default flags is compiled apart, without the branches on them.
  GodotSettings usual = settings;
  usual.stops_on_slope = true;
  usual.constant_speed = false;
  Contacts none;
  slide_on_floor(usual, true, true, none, stride);
}

SlideStart start_of(const MoveContext& context, Vec3 last_floor) {
  return {context.feet,
          context.vel,
          context.dt,
          context.was_grounded,
          context.queries.shapes().dims() == 2,
          last_floor};
}

/// It needs a deep stack, which other moves should not pay for.
template <class Test, class Use>
[[gnu::noinline]] void slide_exactly(const GodotSettings& settings, MoveContext& context,
                                     Vec3 last_floor, const Use& use) {
  Test sweep(settings, context);
  Slide<Test, AnyUp> slide(settings, sweep, context.contacts, start_of(context, last_floor));
  use(slide);
}

/// Calls `use` with a slide for the settings' engine and up direction.
template <class Use>
void with_slide(const GodotSettings& settings, MoveContext& context, Vec3 last_floor,
                const Use& use) {
  const auto with = [&]<class Test, class Up>() {
    Test sweep(settings, context);
    Slide<Test, Up> slide(settings, sweep, context.contacts, start_of(context, last_floor));
    use(slide);
  };
  if (settings.common) [[likely]] {
    with.template operator()<GodotPhysicsTest, UpIsY>();
  } else if (settings.physics_engine == GodotSettings::Engine::exact_2d) {
    slide_exactly<ExactMotionTest>(settings, context, last_floor, use);
  } else if (settings.exact) {
    slide_exactly<CoarseTest>(settings, context, last_floor, use);
  } else if (settings.physics_engine == GodotSettings::Engine::jolt) {
    with.template operator()<JoltTest, AnyUp>();
  } else {
    with.template operator()<GodotPhysicsTest, AnyUp>();
  }
}

void slide_among_solids(const GodotSettings& settings, MoveContext& context, Vec3 last_floor) {
  with_slide(settings, context, last_floor, [&](auto& slide) {
    slide.run();
    context.feet = slide.feet();
    context.vel = slide.vel();
    context.carrier = slide.carrier();
  });
}

/// Returns the velocity of the platform that carried the body.
Vec3 ride_platforms(const GodotSettings& settings, MoveContext& context) {
  ShapeQueries& queries = context.queries;
  const Vec3 shift = context.carrier == kNoShape ? Vec3{} : context.shift_of(context.carrier);
  if (shift != Vec3{}) {
    queries.leave_out(context.carrier);
    with_slide(settings, context, {}, [&](auto& slide) {
      slide.advance(shift, 1, false);
      context.feet = slide.feet();
    });
    queries.leave_out(kNoShape);
  }
  // Recovery copes with a slow solid, as in Godot. A fast one would pass through the body.
  if (settings.physics_engine != GodotSettings::Engine::exact_2d) {
    take_shoves(context, 0, 0.5 * queries.body().girth(),
                [&](Vec3 by) { glide(queries, context.feet, by, settings.safe_margin); });
  }
  context.carrier = kNoShape;
  const bool moved = shift != Vec3{} && queries.time() != context.since;
  return moved ? shift / to_seconds(queries.time() - context.since) : Vec3{};
}

void leave_platform(const GodotSettings& settings, MoveContext& context, Vec3 carried) {
  if (context.contacts.floor.found() || context.contacts.wall.found()) return;
  if (settings.platform_on_leave == GodotSettings::kDoNothing) return;
  const bool upward_only = settings.platform_on_leave == GodotSettings::kAddUpwardVelocity;
  const AnyUp up(settings);
  context.vel += upward_only && up.height(carried) < 0 ? up.level(carried) : carried;
}

double touching_gap_of(const GodotSettings& settings) {
  return std::max(2 * settings.safe_margin, settings.one_way_margin);
}

}  // namespace

void GodotMover::allocate(Builder& builder, Actor& actor) {
  TunedMover::allocate(builder, actor);
  last_floor_move_ = builder.layout().scratch_block<FloorMoveCache>();
  last_rest_ = builder.layout().scratch_block<RestCache>();
  if (tunables_.declared.physics_engine == GodotSettings::Engine::jolt) {
    prepare_for_jolt(builder.model(), actor);
  }
}

void GodotMover::prepare_for_jolt(const Model& model, Actor& actor) {
  using Shared = std::shared_ptr<const godot::jolt::Rounding>;
  for (const auto& other : model.actors) {
    if (const Shared* known = other->components.find<Shared>()) {
      rounding_ = *known;
      break;
    }
  }
  GodotSettings& settings = tunables_.declared;
  if (!rounding_) {
    rounding_ = std::make_shared<godot::jolt::Rounding>(model.world->solids(), settings.metre);
  }
  settings.rounding = rounding_.get();
  actor.components.add(rounding_);
  actor.components.add(kOnJolt);
}

double GodotMover::touching_gap(const State& state) const {
  return tunables_.with_current(state, touching_gap_of);
}

double GodotMover::resting_gap(const State& state) const {
  return tunables_.with_current(
      state, [](const GodotSettings& settings) { return 2 * settings.safe_margin; });
}

Vec3 GodotMover::up(const State& state) const {
  return tunables_.with_current(
      state, [](const GodotSettings& settings) { return settings.up_direction; });
}

void GodotMover::resolve(State& state, MoveContext& context) const {
  if (tunables_.assigned(state) || context.queries.any_moves())
    return resolve_fully(state, context);
  move_with(tunables_.declared, state, context);
}

[[gnu::noinline]] void GodotMover::resolve_fully(State& state, MoveContext& context) const {
  tunables_.with_current(state, [&](const GodotSettings& settings) {
    if (!context.queries.any_moves()) return move_with(settings, state, context);
    const Vec3 carried = ride_platforms(settings, context);
    move_with(settings, state, context);
    leave_platform(settings, context, carried);
  });
}

Contact GodotMover::go_straight(State& state, MoveContext& context, Vec3 offset) const {
  const auto go = [&](auto&& sweep) {
    const bool met = sweep.test(context.feet, offset, 1, true);
    context.feet += sweep.travel;
    // Being pushed out of the margin is no collision here, though it is in a slide.
    return met && sweep.stopped() ? sweep.deepest() : Contact{};
  };
  return tunables_.with_current(state, [&](const GodotSettings& settings) {
    if (settings.physics_engine == GodotSettings::Engine::exact_2d)
      return go(ExactMotionTest(settings, context));
    if (settings.exact) return go(CoarseTest(settings, context));
    const bool on_jolt = settings.physics_engine == GodotSettings::Engine::jolt;
    return on_jolt ? go(JoltTest(settings, context)) : go(GodotPhysicsTest(settings, context));
  });
}

void GodotMover::move_with(const GodotSettings& settings, State& state,
                           MoveContext& context) const {
  const Survey near = survey(settings, context);
  Contacts& contacts = context.contacts;
  // The survey looks only along -y for a floor to snap to, and only with the upright body.
  if (near.solids == 0 && contacts.count == 0 && !settings.outreaches) {
    context.feet += context.vel * context.dt;
    return;
  }
  if (near.floor == kNoShape || contacts.count > 0 || !settings.strides ||
      (settings.constant_speed && state.get(collider().floor_normal) != kUp)) {
    return move_among_solids(settings, state, context);
  }
  const auto given = [&] {
    const auto [x, y, z] = context.vel;  // Apart, so that they are written straight into the cache.
    return FloorMoveCache::Given{near.gap,      {x, y, z},
                                 context.dt,    context.queries.body().girth(),
                                 near.points,   context.was_grounded,
                                 state.revision};
  };
  FloorMoveCache& cached = state[last_floor_move_];
  if (cached.given.vel.x != context.vel.x || cached.given != given() || tunables_.assigned(state)) {
    cached.given = given();
    make_stride(settings, context.queries.shapes().dims() == 2, contacts, cached);
    if (tunables_.assigned(state)) cached.given = {};
  }
  context.feet += cached.shift;
  context.vel = cached.vel;
  if (!cached.grounded) return;
  contacts.floor = {kUp, near.floor};
  context.carrier = near.floor;
  if (near.solids == 1) {
    contacts.all[contacts.count++] = contacts.floor;
  } else {
    note_floor_tiles(context, touching_gap_of(settings));
  }
}

[[gnu::noinline]] void GodotMover::move_among_solids(const GodotSettings& settings, State& state,
                                                     MoveContext& context) const {
  const ShapeQueries& queries = context.queries;
  const Vec3 last_floor = state.get(collider().floor_normal);
  const RestCache::Given given{context.feet,   context.vel,          context.dt,
                               last_floor,     queries.body(),       queries.ignored(),
                               queries.mask(), context.was_grounded, state.revision};
  const bool repeatable = !queries.any_moves() && !tunables_.assigned(state);
  RestCache& last = state[last_rest_];
  if (repeatable && last.given == given) {
    context.vel = last.vel;
    context.contacts = last.contacts;
    return;
  }
  slide_among_solids(settings, context, last_floor);
  note_floor_tiles(context, touching_gap_of(settings));
  if (repeatable && context.feet == given.feet) last = {given, context.vel, context.contacts};
}

}  // namespace feelbench
