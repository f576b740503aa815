#include "feelbench/cameras/rig.hpp"

#include <algorithm>
#include <utility>

namespace feelbench {
namespace {

using Clamp = CameraBounds::Clamp;

/// Keeps a perspective view open when the eye is at its target, as in the first person.
constexpr double kLeastDepth = 0.01;

/// Moves a view's centre across the screen by the least that brings `point` into the zone. Both are
/// in the view's axes.
Vec3 dragged(Vec3 centre, Vec3 point, const ScreenZone& zone, Vec3 half) {
  for (const int axis : {0, 1}) {
    centre[axis] = clamp(centre[axis], point[axis] - zone.above[axis] * half[axis],
                         point[axis] + zone.below[axis] * half[axis]);
  }
  return centre;
}

LeadCues cues_of(const RigState& state, const RigInput& input) {
  const Vec3 target = middle_of(input.targets);
  return {target, target - state.target, input.targets[0].facing, input.mouse, state.axes.right};
}

void aim_axes(RigState& state) {
  state.axes = ViewAxes::turned(state.yaw, state.pitch);
  state.level = ViewAxes::turned(state.yaw, 0);
}

}  // namespace

Rig::Rig(CameraSettings settings)
    : settings_(std::move(settings)),
      half_(settings_.size / 2),
      look_ahead_traits_(settings_.look_ahead.model->traits()),
      leads_(settings_.look_ahead.name != LookAhead::kName),
      square_(settings_.yaw == 0 && settings_.pitch == 0 && !settings_.orbit && !settings_.fov &&
              !settings_.shake),
      plain_view_(square_ && !settings_.zoom_to_fit && settings_.pixel_snap == 0),
      centred_(settings_.screen_position == Vec3{}) {
  if (settings_.fov) half_ *= maths::tan_degrees(*settings_.fov / 2) / half_.y;
}

void Rig::start(RigState& state, std::span<const Sighting> targets) const {
  state = {};
  turn(state, {}, 0);
  settle(state, targets, {}, !settings_.traits.ignores_bounds);
  place_centre(state);
  show(state, 0);
}

[[gnu::noinline]] void Rig::settle_smoothing(const RigState& state, State& whole) const {
  const ViewAxes& axes = smoothing_axes(state);
  settings_.smoothing.model->settle(axes.to_local(state.focus), axes.to_local(state.anchor), whole);
}

void Rig::advance(RigState& state, const RigInput& input, State& whole) const {
  const bool plain = is_plain(whole);
  if (!plain) turn(state, input.stick, input.dt);
  if (any_teleported(input.targets) && settings_.cut_on_teleport) [[unlikely]] {
    ++state.cuts;
    settle(state, input.targets, input.mouse, true);
    settle_smoothing(state, whole);
  } else {
    follow(state, input, whole);
  }
  place_centre(state);
  if (plain) {
    state.view.eye = state.centre + (settings_.offset - Vec3{0, 0, settings_.distance});
    return;
  }
  if (settings_.shake) {
    state.trauma = settings_.shake->next_trauma(state.trauma, input.trauma, input.dt);
  }
  show(state, input.time);
}

[[gnu::noinline]] void Rig::turn(RigState& state, Vec3 stick, double dt) const {
  double yaw = settings_.yaw;
  double pitch = settings_.pitch;
  if (const auto& orbit = settings_.orbit) {
    state.orbited.x = wrap_degrees(state.orbited.x + stick.x * orbit->speed.x * dt);
    state.orbited.y = clamp(state.orbited.y - stick.y * orbit->speed.y * dt,
                            orbit->min_pitch - pitch, orbit->max_pitch - pitch);
    yaw = wrap_degrees(yaw + state.orbited.x);
    pitch += state.orbited.y;
  }
  if (yaw == state.yaw && pitch == state.pitch) return;
  state.yaw = yaw;
  state.pitch = pitch;
  aim_axes(state);
}

[[gnu::noinline]] void Rig::settle(RigState& state, std::span<const Sighting> targets, Vec3 mouse,
                                   bool bounded) const {
  const RigInput input{targets, mouse};
  const LeadCues cues = cues_of(state, input);
  state.target = cues.target;
  settings_.look_ahead.model->settle(state.look_ahead, cues);
  state.anchor = home(state, state.target) + state.look_ahead.lead;
  if (bounded && clamps(Clamp::goal)) state.anchor = in_bounds(state, state.anchor);
  state.focus = in_hard_limit(state, state.anchor);
  state.velocity = {};
  zoom(state, input.targets, 0);
}

inline void Rig::follow(RigState& state, const RigInput& input, State& whole) const {
  if (leads_)
    settings_.look_ahead.model->advance(state.look_ahead, cues_of(state, input), input.dt);
  state.target = middle_of(input.targets);
  Vec3 goal = home(state, state.target) + state.look_ahead.lead;
  if (settings_.dead_zone || settings_.dead_zone_depth > 0)
    goal = in_dead_zone(state, goal, input.targets[0].grounded != 0);
  if (clamps(Clamp::goal)) goal = in_bounds(state, goal);
  state.anchor = goal;
  state.focus = settings_.traits.eases ? eased(state, input.dt, whole) : goal;
  if (settings_.hard_limit) state.focus = in_hard_limit(state, state.focus);

  if (const auto& fit = settings_.zoom_to_fit) {
    zoom(state, input.targets, fit->half_life > 0 ? maths::pow(0.5, input.dt / fit->half_life) : 0);
  }
}

[[gnu::noinline]] Vec3 Rig::in_dead_zone(const RigState& state, Vec3 wanted, bool grounded) const {
  const Vec3 point = state.axes.to_local(wanted);
  Vec3 centre = state.axes.to_local(settings_.traits.chases_anchor ? state.anchor : state.focus);
  const double reach = settings_.dead_zone_depth / 2;
  centre.z = clamp(centre.z, point.z - reach, point.z + reach);
  Vec3 goal = state.axes.to_world(
      dragged(centre, point, settings_.dead_zone.value_or(ScreenZone{}), half_view(state)));
  if (settings_.recentre_on_landing && grounded) goal.y = wanted.y;
  return goal;
}

inline Vec3 Rig::eased(RigState& state, double dt, State& whole) const {
  const CameraSmoothing& smoothing = *settings_.smoothing.model;
  if (square_) return smoothing.advance(state.focus, state.anchor, state.velocity, dt, whole);
  const ViewAxes& axes = smoothing_axes(state);
  Vec3 velocity = axes.to_local(state.velocity);
  const Vec3 next = smoothing.advance(axes.to_local(state.focus), axes.to_local(state.anchor),
                                      velocity, dt, whole);
  state.velocity = axes.to_world(velocity);
  return axes.to_world(next);
}

const ViewAxes& Rig::smoothing_axes(const RigState& state) const {
  return settings_.smoothing.model->along_view ? state.axes : state.level;
}

/// `kept` is the share of the gap to the fitting scale that remains afterwards.
[[gnu::noinline]] void Rig::zoom(RigState& state, std::span<const Sighting> targets,
                                 double kept) const {
  if (!settings_.zoom_to_fit) return;
  const ZoomToFit& fit = *settings_.zoom_to_fit;
  const Vec3 half = half_view(state) / state.scale;
  // A perspective camera zooms by backing away, and a nearer target needs it further back.
  const double spread = settings_.fov ? state.scale / depth(state) : 0;
  double needed = 0;
  for (const Sighting& target : targets) {
    const Vec3 local = state.axes.to_local(target.pos + settings_.target_offset - state.focus);
    for (const int axis : {0, 1}) {
      needed =
          std::max(needed, (std::abs(local[axis]) + fit.margin) / half[axis] - local.z * spread);
    }
  }
  state.scale = lerp(clamp(needed, fit.min_scale, fit.max_scale), state.scale, kept);
}

inline void Rig::place_centre(RigState& state) const {
  state.centre = state.focus;
  if (settings_.bounds && !clamps(Clamp::goal)) {
    state.centre = in_bounds(state, state.focus);
    if (clamps(Clamp::camera)) state.focus = state.centre;
  }
}

[[gnu::noinline]] void Rig::show(RigState& state, double time) const {
  CameraView& view = state.view;
  view.axes = state.axes;
  view.half = half_view(state);
  view.depth = depth(state);
  view.spread = settings_.fov ? 1 / view.depth : 0;
  const Vec3 arm = state.level.to_world(settings_.offset) - state.axes.look * settings_.distance;
  view.eye = state.centre + arm * (settings_.fov ? state.scale : 1);
  if (settings_.shake) {
    const CameraShake::Jolt jolt = settings_.shake->at(time, state.trauma, state.noise);
    view.eye += state.axes.to_world(jolt.offset);
    view.axes = state.axes.rolled(jolt.roll);
    state.roll = jolt.roll;
  }
  if (const double pixel = settings_.pixel_snap; pixel > 0) {
    Vec3 local = state.axes.to_local(view.eye);
    for (const int axis : {0, 1}) local[axis] = std::floor(local[axis] / pixel + 0.5) * pixel;
    view.eye = state.axes.to_world(local);
  }
}

double Rig::depth(const RigState& state) const {
  const double back =
      settings_.distance - dot(state.level.to_world(settings_.offset), state.axes.look);
  return settings_.fov ? std::max(back, kLeastDepth) * state.scale : back;
}

Vec3 Rig::half_view(const RigState& state) const {
  return half_ * (settings_.fov ? depth(state) : state.scale);
}

bool Rig::clamps(Clamp what) const { return settings_.bounds && settings_.bounds->clamp == what; }

[[gnu::noinline]] Vec3 Rig::in_bounds(const RigState& state, Vec3 centre) const {
  if (!settings_.bounds) return centre;
  // A perspective view has no edge to keep inside, as it may reach the horizon.
  const Vec3 half = settings_.fov ? Vec3{} : half_view(state);
  for (int axis = 0; axis < 3; ++axis) {
    const double reach =
        std::abs(state.axes.right[axis]) * half.x + std::abs(state.axes.up[axis]) * half.y;
    const double low = settings_.bounds->min[axis] + reach;
    const double high = settings_.bounds->max[axis] - reach;
    centre[axis] = low <= high ? clamp(centre[axis], low, high) : (low + high) / 2;
  }
  return centre;
}

[[gnu::noinline]] Vec3 Rig::in_hard_limit(const RigState& state, Vec3 centre) const {
  if (!settings_.hard_limit) return centre;
  Vec3 point = home(state, state.target);
  if (clamps(Clamp::goal)) point = in_bounds(state, point);
  const ViewAxes& axes = state.axes;
  return axes.to_world(dragged(axes.to_local(centre), axes.to_local(point), *settings_.hard_limit,
                               half_view(state)));
}

Vec3 Rig::home(const RigState& state, Vec3 target) const {
  const Vec3 followed = target + settings_.target_offset;
  if (centred_) return followed;
  const Vec3 held = settings_.screen_position;
  const Vec3 half = half_view(state);
  return followed - state.axes.to_world({held.x * half.x, held.y * half.y, 0});
}

Vec3 Rig::resting_place(const RigState& state) const {
  if (!settings_.bounds && !settings_.hard_limit) return state.anchor;
  return in_bounds(state, in_hard_limit(state, state.anchor));
}

Vec3 Rig::point_under(const RigState& state, Vec3 screen) const {
  const CameraView& view = state.view;
  if (settings_.mouse_plane == CameraSettings::MousePlane::ground)
    return view.on_ground(screen, state.target.y, settings_.far);
  if (!square_) return view.on_view_plane(screen);
  return view.eye + Vec3{screen.x * view.half.x, screen.y * view.half.y, view.depth};
}

}  // namespace feelbench
