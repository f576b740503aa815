#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/cameras/camera.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kLeastLoss = 0.05;

void add_view_slows(AuditContext& audit, const Actor& actor, Ticks time, const std::string& view,
                    double speed, double usual) {
  const double percent = (1 - speed / usual) * 100;
  audit.add(
      {Flaw::view_slows, actor.name, time, percent, "%",
       fmt::format("{} walks {:.0f}% slower {} than with a level view: {:.3g} against {:.3g} {}/s",
                   actor.name, percent, view, speed, usual, audit.model().unit()),
       "Flatten the view's forward direction and bring it back to length 1, or take it from the "
       "yaw alone.",
       line_for(
           audit, actor,
           {.shows_in = motion_along("xz"), .words = {"pitch", "cos", "forward", "horizontal"}})});
}

/// Plays the run again with a camera level and tipped, and compares the speeds where they part.
void check_camera_pitch(AuditContext& audit, const Actor& actor) {
  if (audit.model().dims != 3 || actor.playback) return;
  const std::set<std::string> named = things_named_by(actor);
  for (const Camera& camera : cameras_of(audit.model())) {
    const double own = camera.settings().pitch;
    if (!named.contains(camera.name()) || (own == 0 && !camera.settings().orbit)) continue;
    const auto path_at = [&](double pitch, Vec3 offset) {
      const std::string key = "cameras." + camera.name();
      return Path::of(
          audit.with({{key + ".pitch", pitch}, {key + ".offset", json_vector(offset, 3)}}),
          actor.name);
    };
    const Vec3 offset = camera.settings().offset;
    const double pitch = std::abs(own) < 30 && camera.settings().orbit ? 60 : own;
    const Path flat = path_at(0, level(offset));
    const Path tipped = path_at(pitch, offset);
    const auto parted = std::mismatch(
        flat.moves.begin(), flat.moves.end(), tipped.moves.begin(), tipped.moves.end(),
        [&](const Move& a, const Move& b) { return distance(a.pos, b.pos) < 1e-6 * flat.size(); });
    if (parted.first == flat.moves.end() || parted.first->held == 0) continue;
    double usual = 0;
    double speed = 0;
    for (auto [a, b] = parted;
         a != flat.moves.end() && b != tipped.moves.end() && a->held == parted.first->held &&
         a->time < parted.first->time + kTicksPerSecond;
         ++a, ++b) {
      if (a->on_wall || b->on_wall) break;
      usual = std::max(usual, length(a->motion));
      speed = std::max(speed, length(b->motion));
    }
    if (speed < (1 - kLeastLoss) * usual)
      add_view_slows(
          audit, actor, parted.first->time,
          fmt::format("with camera '{}' at a pitch of {:g} degrees", camera.name(), pitch), speed,
          usual);
  }
}

/// The inputs that may tip the view. A game's others might pause it or end it.
std::vector<Control> looking_controls(Trials& trials) {
  const bool in_game = static_cast<bool>(trials.actor().playback);
  std::vector<Control> controls = trials.arena().controls();
  const auto& roles = trials.controls().by_role;
  std::erase_if(controls, [&](const Control& control) {
    return in_game || control.value.is_flag() ||
           std::count(roles.begin(), roles.end(), control) > 0;
  });
  if (trials.actor().input->find("mouse_motion") != nullptr)
    controls.push_back({"mouse_motion", Json::list({0, 15})});
  return controls;
}

/// A brake or a crouch slows the walk too, but then also the walk sideways.
void try_looking_down(Trials& trials) {
  const std::optional<Control>& ahead = trials.controls()[Role::forward];
  const std::optional<Control>& aside = trials.controls()[Role::right];
  if (trials.audit().model().dims != 3 || !ahead || !aside) return;
  const Frame end = trials.after(2);
  const auto walking = [&](const Control& way, const Control& look) {
    return Trial{.frames = end}
        .hold(look, trials.after(0), look.input == "mouse_motion" ? trials.after(0.5) : end)
        .hold(way, trials.after(0.5), end);
  };
  const auto speed = [&](const Control& way, const Control& look) {
    const profiling::Track& track = trials.track(walking(way, look));
    const Frame from = trials.after(1.75);
    double travelled = 0;
    for (Frame row = from; row < end; ++row)
      travelled += distance(track.at(row + 1).pos, track.at(row).pos);
    return travelled / trials.arena().seconds(end - from);
  };
  for (const Control& look : looking_controls(trials)) {
    const double usual = speed(*ahead, {});
    const double slowed = speed(*ahead, look);
    if (slowed >= (1 - kLeastLoss) * usual ||
        std::abs(speed(*aside, look) / speed(*aside, {}) - 1) > 0.01)
      continue;
    AuditContext staged = trials.stage("with the view tipped", walking(*ahead, look));
    return add_view_slows(staged, *staged.model().find_actor(trials.actor().name), 0,
                          fmt::format("after {}", look.text()), slowed, usual);
  }
}

}  // namespace

Check view_slows_check() { return {.of_design = check_camera_pitch, .trial = try_looking_down}; }

}  // namespace feelbench::auditing
