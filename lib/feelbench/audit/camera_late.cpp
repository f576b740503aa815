#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/followers.hpp"

namespace feelbench::auditing {
namespace {

/// Where a camera and its target are in each row.
struct Pursuit {
  Pursuit(const Variation& run, const std::string& actor, const std::string& camera) {
    const VecSlot eye{run.model().layout.find(camera + ".pos")->slot};
    const VecSlot pos = run.model().find_actor(actor)->body.pos;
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

void check_camera_late(AuditContext& audit, const Actor& actor) {
  const double still = 1e-6 * size_of(audit.model(), actor);
  for (const auto& [camera, rig] : followers_of(audit.model(), actor)) {
    if (camera->is_recorded() && (audit.game() == nullptr || audit.game()->info().interpolates))
      continue;
    const std::string& name = camera->name();
    const Pursuit own(audit.written(), actor.name, name);
    const bool is_early = camera->settings().update == CameraSettings::Update::before_target;
    std::size_t first = 0;
    if (is_early) {
      Variation run = audit.written();
      run.setup = audit.spec().bind({{"cameras." + name + ".update", "after_target"}});
      const Pursuit prompt(run, actor.name, name);
      const auto parted =
          std::mismatch(own.eyes.begin(), own.eyes.end(), prompt.eyes.begin()).first;
      first = static_cast<std::size_t>(parted - own.eyes.begin()) % own.eyes.size();
    } else {
      first = own.first_late_start(still);
      // A dead zone or rounding also delays the start, but by a time, which is more of shorter
      // frames.
      if (first > 0 && Pursuit(audit.vary("faster", audit.faster(4)), actor.name, name)
                               .first_late_start(still / 16) == 0)
        continue;
    }
    if (first == 0) continue;

    double behind = 0;
    for (std::size_t row = 2; row < own.targets.size(); ++row) {
      behind = std::max(behind, std::min(distance(own.targets[row], own.targets[row - 1]),
                                         distance(own.targets[row - 1], own.targets[row - 2])));
    }
    Finding finding{Flaw::camera_late,
                    name,
                    audit.model().clock.time_of(static_cast<std::int64_t>(first)),
                    behind,
                    audit.model().unit(),
                    fmt::format("camera '{}' goes by where {} was a frame ago, up to {:.3g} {} "
                                "behind, which shakes when frames are uneven",
                                name, actor.name, behind, audit.model().unit()),
                    "Move the camera after its target, in the same frame."};
    if (is_early) {
      finding.fix = "Set `update` to `after_target`.";
      finding.place = setting_at(audit, {"cameras", name, "update"});
    } else if (rig != nullptr) {
      finding.fix = fmt::format(
          "Move {} after {}, from where that is now: actors take their turns in the order of their "
          "names.",
          rig->name, actor.name);
      finding.place =
          line_for(audit, *rig, {.shows_in = motion_along("xyz"), .from = {actor.name}});
    }
    if (is_early || rig != nullptr || camera->is_recorded()) audit.add(std::move(finding));
  }
}

}  // namespace

Check camera_late_check() { return {.of_actor = check_camera_late}; }

}  // namespace feelbench::auditing
