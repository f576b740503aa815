#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/followers.hpp"
#include "feelbench/audit/swings.hpp"

namespace feelbench::auditing {
namespace {

/// Sees a target go back and forth on the screen while it goes one way in the world.
class ShiverWatcher {
 public:
  ShiverWatcher(const Variation& run, const Actor& actor, const Camera& camera)
      : actor_(actor),
        camera_(camera),
        trauma_(run.model().layout.find(camera.name() + ".trauma")->slot) {
    // Half a pixel of a screen that is 1080 high, or a quarter of one of the game's own.
    double least = camera.view(run.setup.start).half.y / 1080;
    if (run.model().length_unit == LengthUnit::px) least = std::min(least, 0.25);
    swings_.assign(2, Swings(least, 0.25));
  }

  void observe(const State& state) {
    const CameraView& view = camera_.view(state);
    const Vec3 pos = state.get(actor_.body.pos);
    const Vec3 screen = view.to_screen(pos);
    const Vec3 shown{screen.x * view.half.x, screen.y * view.half.y, 0};
    const Vec3 moved = view.axes.to_local(pos - std::exchange(pos_, pos));
    const Vec3 slid = shown - std::exchange(shown_, shown);
    const bool is_steady = state.moment.now - moved_at_ < kTicksPerSecond / 8 &&
                           state[trauma_] == 0 && view.contains(pos);
    for (const int axis : {0, 1}) {
      Swings& swings = swings_[static_cast<std::size_t>(axis)];
      if (is_steady && moved[axis] * heading_[axis] >= 0) {
        swings.add(state.moment.now, slid[axis]);
      } else {
        swings.end(Swings::kShortSpell);
      }
      if (moved[axis] != 0) heading_[axis] = moved[axis];
    }
    if (moved != Vec3{} && state.moment.frame > 0) moved_at_ = state.moment.now;
  }

  std::optional<Oscillation> widest() {
    std::optional<Oscillation> widest;
    for (Swings& swings : swings_) {
      swings.end(Swings::kShortSpell);
      const std::optional<Oscillation>& found = swings.found();
      if (found && (!widest || found->width > widest->width)) widest = found;
    }
    return widest;
  }

 private:
  const Actor& actor_;
  const Camera& camera_;
  Slot trauma_;
  std::vector<Swings> swings_;  ///< Across the screen, and up it.
  Vec3 pos_;
  Vec3 shown_;
  Vec3 heading_;
  Ticks moved_at_ = -kNever;
};

std::optional<Oscillation> shiver_in(const Variation& run, const std::string& actor,
                                     const std::string& camera) {
  const std::deque<Camera>& cameras = cameras_of(run.model());
  ShiverWatcher watcher(run, *run.model().find_actor(actor),
                        *std::ranges::find(cameras, camera, &Camera::name));
  run.play([&](const State& state) { watcher.observe(state); });
  return watcher.widest();
}

/// Takes each stage of the camera out in turn, to see which one shakes the target.
bool name_the_cause(const AuditContext& audit, const Actor& actor, const Camera& camera,
                    Finding& finding) {
  const std::array<std::pair<std::string, std::string>, 3> causes{{
      {"look_ahead", "The look-ahead follows noise in the target's speed: give it `smoothing`."},
      {"pixel_snap",
       "The camera is rounded and its target is not, or not alike: round both or neither."},
      {"smoothing",
       "The target moves in uneven steps and the camera evenly: draw the target between its "
       "pixels or steps, or lock the camera to it."},
  }};
  const Json& written = audit.spec().document().at("cameras").at(camera.name());
  for (const auto& [key, fix] : causes) {
    if (written.find(key) == nullptr) continue;
    if (shiver_in(audit.with({{fmt::format("cameras.{}.{}", camera.name(), key), Json()}}),
                  actor.name, camera.name()))
      continue;
    finding.fix = fix;
    finding.place = written.at(key).place;
    return true;
  }
  finding.place = written.place;
  return false;
}

void check_screen_shiver(AuditContext& audit, const Actor& actor) {
  for (const auto& [camera, rig] : followers_of(audit.model(), actor)) {
    if (camera->is_recorded() && audit.game() != nullptr && audit.game()->info().interpolates)
      continue;
    const std::optional<Oscillation> shiver =
        shiver_in(audit.written(), actor.name, camera->name());
    if (!shiver) continue;
    const std::string unit = audit.model().unit();
    Finding finding{
        Flaw::screen_shiver,
        camera->name(),
        shiver->began,
        shiver->width,
        unit,
        fmt::format(
            "{} moves steadily, but shakes by {:.3g} {} in the view of camera '{}' for {:.3g} s",
            actor.name, shiver->width, unit, camera->name(), shiver->seconds),
        "Move the camera and its target in the same steps, and round both or neither."};
    if (!camera->is_recorded() && !name_the_cause(audit, actor, *camera, finding) && rig != nullptr)
      finding.place =
          line_for(audit, *rig, {.shows_in = motion_along("xyz"), .words = {"round", "floor"}});
    audit.add(std::move(finding));
  }
}

}  // namespace

Check screen_shiver_check() { return {.of_actor = check_screen_shiver}; }

}  // namespace feelbench::auditing
