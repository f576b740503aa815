#include "feelbench/motion/godot_mover.hpp"

#include "feelbench/motion/godot_plain.hpp"
#include "feelbench/motion/godot_slide.hpp"
#include "feelbench/motion/godot_sweep.hpp"

namespace feelbench {
namespace {

using godot::PlainSweep;
using godot::Slide;
using godot::Standstill;
using godot::Stride;
using godot::Sweep;

/// What lies within reach of a whole move.
struct Survey {
  int solids = 0;
  /// If not `kNoPiece`, every solid is a box with this one's top, and this one is always underfoot.
  PieceId floor = kNoPiece;
  double gap = 0;
  int points = 0;  ///< That Godot would find on the floor.
};

Survey survey(const GodotSettings& settings, Passage& passage) {
  const Vec3 feet = passage.feet;
  const double margin = settings.safe_margin;
  const Box area = area_swept(feet, passage.vel * passage.dt).grown(3 * margin);
  Box reach = area;
  if (passage.was_grounded) reach.min.y -= settings.floor_snap_length;

  const double radius = passage.around.shape().radius;
  const int points_each = radius > 0 ? 1 : 2 * (passage.around.pieces().dims() - 1);
  Survey found;
  bool level = true;
  passage.around.each(reach, [&](const Obstacle& obstacle) {
    const double gap = feet.y - obstacle.core.max.y - radius;
    const double least =
        obstacle.one_way ? std::max(-margin, margin - settings.one_way_margin) : -margin;
    level = level && obstacle.hull < 0 && gap >= least && (found.solids == 0 || gap == found.gap);
    found.gap = gap;
    ++found.solids;
    if (!lies_under(obstacle, area)) return;
    found.points += points_each;
    const bool may_slip =
        obstacle.one_way && radius == 0 &&
        !lies_under(obstacle, area.grown(godot::most_overshoot(passage.around.shape())));
    if (!may_slip) found.floor = obstacle.piece;
  });
  if (!level) found.floor = kNoPiece;
  return found;
}

Stride make_stride(const GodotSettings& settings, const Stride::Given& given, bool flat,
                   Contacts& contacts) {
  PlainSweep sweep(settings.safe_margin, given.girth, given.points);
  const Vec3 start = kUp * given.gap;
  Slide<PlainSweep> slide(settings, sweep, contacts,
                          {start, given.vel, given.dt, given.was_grounded, flat, kUp});
  slide.run();
  return {given, slide.feet() - start, slide.vel(), contacts.floor.found()};
}

Slide<Sweep>::Start start_of(const Passage& passage, Vec3 last_floor) {
  return {passage.feet,
          passage.vel,
          passage.dt,
          passage.was_grounded,
          passage.around.pieces().dims() == 2,
          last_floor};
}

void slide_among_solids(const GodotSettings& settings, Passage& passage, Vec3 last_floor) {
  Sweep sweep(settings, passage);
  Slide<Sweep> slide(settings, sweep, passage.contacts, start_of(passage, last_floor));
  slide.run();
  passage.feet = slide.feet();
  passage.vel = slide.vel();
  passage.carrier = slide.carrier();
}

/// Returns the velocity of the platform that carried the body.
Vec3 ride_platforms(const GodotSettings& settings, Passage& passage) {
  Surroundings& around = passage.around;
  const Vec3 shift = passage.carrier == kNoPiece ? Vec3{} : passage.shift_of(passage.carrier);
  if (shift != Vec3{}) {
    Sweep sweep(settings, passage);
    Slide<Sweep> slide(settings, sweep, passage.contacts, start_of(passage, {}));
    around.leave_out(passage.carrier);
    slide.advance(shift, 1, false);
    around.leave_out(kNoPiece);
    passage.feet = slide.feet();
  }
  // Recovery copes with a slow solid, as in Godot. A fast one would pass through the body.
  take_shoves(passage, 0, 0.5 * around.shape().girth(),
              [&](Vec3 by) { glide(around, passage.feet, by, settings.safe_margin); });
  passage.carrier = kNoPiece;
  return shift == Vec3{} ? shift : shift / to_seconds(around.time() - passage.since);
}

void leave_platform(const GodotSettings& settings, Passage& passage, Vec3 carried) {
  if (passage.contacts.floor.found() || passage.contacts.wall.found()) return;
  if (settings.platform_on_leave == GodotSettings::kDoNothing) return;
  const bool upward_only = settings.platform_on_leave == GodotSettings::kAddUpwardVelocity;
  passage.vel += upward_only && carried.y < 0 ? level_part(carried) : carried;
}

double touching_gap_of(const GodotSettings& settings) {
  return std::max(2 * settings.safe_margin, settings.one_way_margin);
}

}  // namespace

void GodotMover::allocate(Layout& layout, const std::string& actor, const BodySlots& body,
                          const World& world) {
  SolidMover::allocate(layout, actor, body, world);
  last_stride_ = layout.scratch_block<Stride>();
  last_standstill_ = layout.scratch_block<Standstill>();
}

double GodotMover::touching_gap(const State& state) const {
  return with_settings(state, touching_gap_of);
}

void GodotMover::resolve(State& state, Passage& passage) const {
  with_settings(state, [&](const GodotSettings& settings) {
    if (!passage.around.pieces().any_moves()) return move_with(settings, state, passage);
    const Vec3 carried = ride_platforms(settings, passage);
    move_with(settings, state, passage);
    leave_platform(settings, passage, carried);
  });
}

void GodotMover::move_with(const GodotSettings& settings, State& state, Passage& passage) const {
  const Survey near = survey(settings, passage);
  Contacts& contacts = passage.contacts;
  if (near.solids == 0 && contacts.count == 0) {
    passage.feet += passage.vel * passage.dt;
    return;
  }
  if (near.floor == kNoPiece || contacts.count > 0 || settings.motion_mode != 0 ||
      (settings.floor_constant_speed != 0 && state.get(collider().floor_normal) != kUp)) {
    return move_among_solids(settings, state, passage);
  }
  const Stride::Given given{
      near.gap,    passage.vel,          passage.dt,    passage.around.shape().girth(),
      near.points, passage.was_grounded, state.revision};
  Stride& stride = state[last_stride_];
  if (stride.given != given || tunables_.assigned(state)) {
    stride = make_stride(settings, given, passage.around.pieces().dims() == 2, contacts);
    if (tunables_.assigned(state)) stride.given = {};
  }
  passage.feet += stride.shift;
  passage.vel = stride.vel;
  if (!stride.grounded) return;
  contacts.floor = {kUp, near.floor};
  passage.carrier = near.floor;
  if (near.solids == 1) {
    contacts.all[contacts.count++] = contacts.floor;
  } else {
    note_floor_tiles(passage, touching_gap_of(settings));
  }
}

void GodotMover::move_among_solids(const GodotSettings& settings, State& state,
                                   Passage& passage) const {
  const Surroundings& around = passage.around;
  const Vec3 last_floor = state.get(collider().floor_normal);
  const Standstill::Given given{passage.feet,         passage.vel,    passage.dt,
                                last_floor,           around.shape(), around.ignored(),
                                passage.was_grounded, state.revision};
  const bool repeatable = !around.pieces().any_moves() && !tunables_.assigned(state);
  Standstill& last = state[last_standstill_];
  if (repeatable && last.given == given) {
    passage.vel = last.vel;
    passage.contacts = last.contacts;
    return;
  }
  slide_among_solids(settings, passage, last_floor);
  note_floor_tiles(passage, touching_gap_of(settings));
  if (repeatable && passage.feet == given.feet) last = {given, passage.vel, passage.contacts};
}

}  // namespace feelbench
