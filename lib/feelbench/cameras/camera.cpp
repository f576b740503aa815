#include "feelbench/cameras/camera.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/kernel/draw_list.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

Vec3 read_stick(const State& state, std::optional<Slot> input) {
  return input ? Vec3{state[*input], state[*input + 1], 0} : Vec3{};
}

std::vector<std::string> things_with_a_position(const Layout& layout) {
  constexpr std::string_view kSuffix = ".pos";
  std::vector<std::string> names;
  for (const Channel& channel : layout.channels()) {
    if (!channel.name.ends_with(kSuffix)) continue;
    std::string name = channel.name.substr(0, channel.name.size() - kSuffix.size());
    if (name.find('.') == std::string::npos) names.push_back(std::move(name));
  }
  return names;
}

Json describe_zone(const ScreenZone& zone, Vec3 centre) {
  return Json::object(
      {{"min", json_vector(centre - zone.below, 2)}, {"max", json_vector(centre + zone.above, 2)}});
}

}  // namespace

Camera::Camera(const SourceText& name, CameraSettings settings, Builder& builder)
    : name_(name), rig_(std::move(settings)), dims_(builder.model().dims) {
  builder.claim_name(name, "a camera");
  const CameraSettings& chosen = rig_.settings();
  if (!chosen.player.text.empty()) player_ = &builder.actor(chosen.player);
  for (const SourceText& target : chosen.follow) {
    if (player_ == nullptr && builder.model().find_actor(target.text) != nullptr) {
      player_ = &builder.actor(target);
    }
  }

  Layout& layout = builder.layout();
  const Layout::Owner owner(layout, name.text);
  slots_ = {layout.block<RigState>(), layout.block<Sighting>(chosen.follow.size()), layout.vec()};
  trauma_taken_ = layout.slot();
  make_channels(layout);
  chosen.smoothing.model->allocate(layout, name.text);
}

void Camera::make_channels(Layout& layout) {
  const CameraSettings& settings = rig_.settings();
  const ChannelUse hashed{.hashed = true};
  pos_ = layout.vector(name() + ".pos", {}, hashed);
  if (dims_ == 3) {
    // Set now, since actors enter their first states before cameras start.
    const ViewAxes level = ViewAxes::turned(settings.yaw, 0);
    forward_ = layout.vector(name() + ".forward", level.look, hashed);
    right_ = layout.vector(name() + ".right", level.right, hashed);
    yaw_ = layout.number(name() + ".yaw", settings.yaw);
    pitch_ = layout.number(name() + ".pitch", settings.pitch);
  }
  mouse_ = layout.vector(name() + ".mouse", {}, hashed);
  screen_ = layout.vector(name() + ".screen", {}, hashed, 2);
  size_ = layout.vector(name() + ".size", settings.size,
                        {.traced = settings.zoom_to_fit || settings.fov}, 2);
  const ChannelUse shaking{.traced = settings.shake.has_value()};
  trauma_ = layout.number(name() + ".trauma", 0, shaking);
  roll_ = layout.number(name() + ".roll", 0, shaking);
}

void Camera::link(Builder& builder) {
  const CameraSettings& settings = rig_.settings();
  for (const SourceText& target : settings.follow) {
    targets_.push_back(find_target(target, builder.layout()));
  }
  const SourceText& first = settings.follow.front();
  if (settings.recentre_on_landing && builder.layout().find(first.text + ".grounded") == nullptr) {
    fail(first.place, "camera '{}' cannot recentre on landing: '{}' has no 'grounded'", name(),
         first.text);
  }
  link_player(builder);
  settings.smoothing.model->link(builder);
  builder.add_meter(camera_meter(name(), rig_, slots_, dims_));
}

Camera::Target Camera::find_target(const SourceText& target, Layout& layout) const {
  if (target.text == name()) fail(target.place, "camera '{}' cannot follow itself", name());
  const Channel* pos = layout.find(target.text + ".pos");
  if (pos == nullptr || pos->size != dims_) {
    std::vector<std::string> known = things_with_a_position(layout);
    std::erase(known, name());
    fail(target.place, "camera '{}' follows '{}', which is no actor or replica{}", name(),
         target.text, suggest(target.text, known));
  }
  const auto or_zero = [&](const char* suffix) {
    const Channel* channel = layout.find(target.text + suffix);
    return channel != nullptr && channel->size == 1 ? channel->slot : layout.constant(0);
  };
  return {{pos->slot}, or_zero(".facing"), or_zero(".grounded"), or_zero(".teleported")};
}

void Camera::link_player(Builder& builder) {
  const CameraSettings& settings = rig_.settings();
  if (player_ == nullptr) {
    if (settings.orbit || settings.look_ahead.model->traits().follows_mouse) {
      builder.warn(name_.place, fmt::format("camera '{}' follows no actor, so no input moves it; "
                                            "name one with 'player'",
                                            name()));
    }
    return;
  }
  // The raw value, since the actor shapes its input only after the mouse has been placed.
  pointer_input_ = player_->input->use({"mouse", name_.place}, 2).raw;
  if (settings.orbit) stick_input_ = player_->input->use(settings.orbit->input, 2).value;
}

bool Camera::follows(const Actor& actor) const {
  const std::vector<SourceText>& names = rig_.settings().follow;
  return std::any_of(names.begin(), names.end(),
                     [&](const SourceText& target) { return target.text == actor.name; });
}

void Camera::start(State& state) const {
  look_at_targets(state, state.all(slots_.targets));
  // Being placed before the run starts is no teleport.
  for (Sighting& target : state.all(slots_.targets)) target.teleported = 0;
  rig_.start(state[slots_.rig], state.all(slots_.targets));
  rig_.settle_smoothing(state[slots_.rig], state);
  state[slots_.rig].noise = Random(state.seed, name());
  publish_lens(state);
  publish_place(state, view(state), middle_of(targets(state)));
  place_mouse(state);
}

void Camera::place_mouse(State& state) const {
  const Vec3 pointer = read_stick(state, pointer_input_);
  state.set(slots_.pointer, pointer);
  state.set(mouse_, rig_.point_under(state[slots_.rig], pointer));
}

void Camera::step(State& state) const {
  // With its count known, every loop over the targets falls away.
  if (slots_.targets.count == 1) return follow(state, {&state[slots_.targets], 1});
  follow_several(state);
}

[[gnu::noinline]] void Camera::follow_several(State& state) const {
  follow(state, state.all(slots_.targets));
}

void Camera::follow(State& state, std::span<Sighting> seen) const {
  const bool early = rig_.settings().update == CameraSettings::Update::before_target;
  if (!early) look_at_targets(state, seen);
  const double trauma = trauma_totals_.empty() ? 0 : new_trauma(state);
  RigState& rig = state[slots_.rig];
  rig_.advance(rig,
               {seen, state.get(mouse_), read_stick(state, stick_input_), trauma, state[kTimeSlot],
                state.moment.frame_dt},
               state);
  if (early) look_at_targets(state, seen);
  if (!rig_.is_plain(state)) publish_lens(state);
  publish_place(state, rig.view, middle_of(seen));
}

void Camera::look_at_targets(State& state, std::span<Sighting> seen) const {
  for (std::size_t i = 0; i < seen.size(); ++i) {
    const Target& target = targets_[i];
    seen[i] = {state.get(target.pos), state[target.facing], state.flag(target.grounded) ? 1 : 0,
               state.flag(target.teleported) ? 1 : 0};
  }
}

double Camera::new_trauma(State& state) const {
  double total = 0;
  for (const Slot slot : trauma_totals_) total += state[slot];
  return total - std::exchange(state[trauma_taken_], total);
}

void Camera::show_recorded(State& state) const {
  const auto row = std::min(static_cast<std::size_t>(state.moment.frame), recorded_.size() - 1);
  const RecordedView& recorded = recorded_[row];
  const Vec3 look = recorded.view.axes.look;
  RigState& rig = state[slots_.rig];
  rig.view = recorded.view;
  rig.centre = recorded.centre;
  rig.anchor = recorded.resting_place;
  // Its aims are unknown, so whatever it shows ahead of the body's travel is its lead.
  rig.look_ahead.lead = state.get(player_->body.motion);
  rig.yaw = maths::atan2_degrees(look.x, look.z);
  rig.pitch = maths::atan2_degrees(0 - look.y, length({look.x, 0, look.z}));
  rig.level = ViewAxes::turned(rig.yaw, 0);
}

[[gnu::noinline]] void Camera::fail_for_flying_off(const State& state) const {
  fail(name_.place, "camera '{}' has flown off to infinity by frame {}{}", name(),
       state.moment.frame,
       rig_.settings().traits.overshoots ? ": godot smoothing diverges once speed * dt is above 2"
                                         : "");
}

void Camera::publish_place(State& state, const CameraView& shown, Vec3 target) const {
  const Vec3 screen = rig_.is_square() ? Vec3{(target.x - shown.eye.x) / shown.half.x,
                                              (target.y - shown.eye.y) / shown.half.y, 0}
                                       : shown.to_screen(target);
  if (!std::isfinite(screen.x + screen.y + shown.eye.z)) fail_for_flying_off(state);
  state.set(pos_, shown.eye);
  state.set(screen_, screen);
}

[[gnu::noinline]] void Camera::publish_lens(State& state) const {
  if (!recorded_.empty()) show_recorded(state);
  const RigState& rig = state[slots_.rig];
  state.set(size_, rig.view.half * 2);
  state[trauma_] = rig.trauma;
  state[roll_] = rig.roll;
  if (dims_ == 2) return;
  state.set(forward_, rig.level.look);
  state.set(right_, rig.level.right);
  state[yaw_] = rig.yaw;
  state[pitch_] = rig.pitch;
}

void Camera::draw(const State& state, DrawList& list) const {
  const CameraView& shown = view(state);
  const auto add = [&](Geom::Role role, Vec3 low, Vec3 high) {
    Geom& geom = list.geoms.emplace_back(Geom{role, name(), shown.eye, {}});
    for (const Vec3 corner : {low, Vec3{high.x, low.y, 0}, high, Vec3{low.x, high.y, 0}}) {
      geom.points.push_back(
          shown.axes.to_world({corner.x * shown.half.x, corner.y * shown.half.y, shown.depth}));
    }
  };
  add(Geom::Role::camera, {-1, -1, 0}, {1, 1, 0});
  if (shown.spread > 0) list.geoms.back().points.emplace_back();
  const Vec3 centre = settings().screen_position;
  for (const auto& [role, zone] : {std::pair(Geom::Role::dead_zone, settings().dead_zone),
                                   std::pair(Geom::Role::hard_limit, settings().hard_limit)}) {
    if (zone) add(role, centre - zone->below, centre + zone->above);
  }
}

// name; follow [names]; player (an actor or null); size [width, height], which the channel of that
// name overrides where it is traced; update; look_ahead {model}; smoothing {model, and that model's
// rate or time for each axis under its own key, such as "speed": [5, 5]}. Where they are set:
// dead_zone and hard_limit {min, max} on the screen, bounds {min, max} in the world, fov.
// target_offset and screen_position say what is held where. In 3D: yaw and pitch at the start, and
// depth, from the eye to the plane on which `size` is measured.
Json Camera::describe() const {
  const CameraSettings& settings = rig_.settings();
  const bool early = settings.update == CameraSettings::Update::before_target;
  RigState first;
  const Sighting at_origin;
  rig_.start(first, {&at_origin, 1});
  Json camera = Json::object({
      {"name", name()},
      {"follow", Json::list()},
      {"player", player_ != nullptr ? Json(player_->name) : Json()},
      {"size", json_vector(first.view.half * 2, 2)},
      {"target_offset", json_vector(settings.target_offset, dims_)},
      {"screen_position", json_vector(settings.screen_position, 2)},
      {"update", early ? "before_target" : "after_target"},
  });
  for (const SourceText& target : settings.follow) camera["follow"].push(target.text);
  camera["look_ahead"]["model"] = settings.look_ahead.name;
  const CameraSmoothing& smoothing = *settings.smoothing.model;
  camera["smoothing"]["model"] = settings.smoothing.name;
  if (!smoothing.tuning_key.empty()) {
    camera["smoothing"][smoothing.tuning_key] = json_vector(smoothing.tuning, dims_);
  }
  if (settings.dead_zone) {
    camera["dead_zone"] = describe_zone(*settings.dead_zone, settings.screen_position);
  }
  if (settings.hard_limit) {
    camera["hard_limit"] = describe_zone(*settings.hard_limit, settings.screen_position);
  }
  if (settings.bounds) {
    camera["bounds"] = Json::object({{"min", json_vector(settings.bounds->min, dims_)},
                                     {"max", json_vector(settings.bounds->max, dims_)}});
  }
  if (settings.fov) camera["fov"] = *settings.fov;
  if (dims_ == 3) {
    camera["yaw"] = first.yaw;
    camera["pitch"] = first.pitch;
    camera["depth"] = first.view.depth;
  }
  return camera;
}

}  // namespace feelbench
