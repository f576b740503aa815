#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/followers.hpp"

namespace feelbench::auditing {
namespace {

/// Where a camera and its target are in each row.
struct Pursuit {
  Pursuit(const Variation& run, const std::string& actor, const std::string& camera) {
    const VecSlot eye{run.model().layout.find(camera + ".pos")->slot};
    const VecSlot pos{run.model().layout.find(actor + ".pos")->slot};
    run.play([&](const State& state) {
      eyes.push_back(state.get(eye));
      targets.push_back(state.get(pos));
    });
  }

  /// The first row in which the target sets off from rest, if the camera always does so just one
  /// row later. 0 otherwise.
  [[nodiscard]] std::size_t first_late_start(double still) const {
    const auto moves = [&](const std::vector<Vec3>& series, std::size_t row) {
      return distance(series[row], series[row - 1]) > still;
    };
    std::size_t first = 0;
    for (std::size_t row = 1; row + 1 < eyes.size(); ++row) {
      if (!moves(targets, row) || (row > 1 && (moves(targets, row - 1) || moves(eyes, row - 1))))
        continue;
      if (moves(eyes, row)) return 0;
      if (first == 0 && moves(eyes, row + 1)) first = row;
    }
    return first;
  }

  std::vector<Vec3> eyes;
  std::vector<Vec3> targets;
};

void add_late(AuditContext& audit, const std::string& camera, const std::string& target,
              const Pursuit& own, std::size_t first, std::string fix, const Place& place) {
  const std::vector<Vec3>& places = own.targets;
  // The lesser of two steps leaves out a teleport.
  double behind = 0;
  for (std::size_t row = 2; row < places.size(); ++row)
    behind = std::max(behind, std::min(distance(places[row], places[row - 1]),
                                       distance(places[row - 1], places[row - 2])));
  const std::string unit = audit.model().unit();
  audit.add({Flaw::camera_late, camera,
             audit.model().clock.time_of(static_cast<std::int64_t>(first)), behind, unit,
             fmt::format("camera '{}' goes by where {} was a frame ago, up to {:.3g} {} behind, "
                         "which shakes when frames are uneven",
                         camera, target, behind, unit),
             std::move(fix), place});
}

/// Plays the run again with each camera that comes before its target put after it.
void check_camera_order(AuditContext& audit) {
  for (const Camera& camera : cameras_of(audit.model())) {
    if (camera.settings().update != CameraSettings::Update::before_target) continue;
    const std::string& name = camera.name();
    const std::string& target = camera.settings().follow.front().text;
    const Pursuit own(audit.written(), target, name);
    const Pursuit prompt(audit.with({{"cameras." + name + ".update", "after_target"}}), target,
                         name);
    const auto parted = std::mismatch(own.eyes.begin(), own.eyes.end(), prompt.eyes.begin()).first;
    if (parted == own.eyes.end()) continue;
    add_late(audit, name, target, own, static_cast<std::size_t>(parted - own.eyes.begin()),
             "Set `update` to `after_target`.", setting_at(audit, {"cameras", name, "update"}));
  }
}

/// For a rig, or a game's own camera.
void check_camera_starts(AuditContext& audit, const Actor& actor) {
  const double still = 1e-6 * size_of(audit.model(), actor);
  for (const auto& [camera, rig] : followers_of(audit.model(), actor)) {
    const bool is_games_own =
        camera->is_recorded() && audit.game() != nullptr && !audit.game()->info().interpolates;
    if (rig == nullptr && !is_games_own) continue;
    const std::string& name = camera->name();
    const Pursuit own(audit.written(), actor.name, name);
    const std::size_t first = own.first_late_start(still);
    // A dead zone or rounding also delays the start, but by a time, which is more of shorter
    // frames.
    if (first == 0 || Pursuit(audit.vary("faster", audit.faster(4)), actor.name, name)
                              .first_late_start(still / 16) == 0)
      continue;
    if (rig == nullptr) {
      add_late(audit, name, actor.name, own, first,
               std::string(dialect_of(audit.model(), actor).move_camera_later), {});
    } else {
      add_late(audit, name, actor.name, own, first,
               fmt::format("Move {} after {}, from where that is now: actors take their turns in "
                           "the order of their names.",
                           rig->name, actor.name),
               line_for(audit, *rig, {.shows_in = motion_along("xyz"), .from = {actor.name}}));
    }
  }
}

}  // namespace

Check camera_late_check() {
  return {.experiment = check_camera_order, .of_actor = check_camera_starts};
}

}  // namespace feelbench::auditing
