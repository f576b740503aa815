#include "feelbench/audit/camera_easing.hpp"

#include <algorithm>

#include "feelbench/audit/followers.hpp"
#include "feelbench/audit/path.hpp"
#include "feelbench/kernel/step.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kWatchedSeconds = 1;

/// A camera or a bare rig, and a sudden move of what it follows.
struct Leap {
  std::string follower;
  std::string target;
  Vec3 offset;
  std::vector<Override> settings{};
};

/// The share of the leap that the follower has made up in each row.
std::vector<double> easing_at(const AuditContext& audit, const Leap& leap, double hz) {
  const Variation run =
      audit.vary("eased", {.hz = hz, .seconds = 2 * kWatchedSeconds}, leap.settings);
  const Model& model = run.model();
  const Actor& actor = *model.find_actor(leap.target);
  const VecSlot pos{model.layout.find(leap.follower + ".pos")->slot};
  State plain = run.setup.start;
  plain[actor.frozen] = 2 * kWatchedSeconds * hz;
  State moved = plain;
  displace(model, actor, moved, leap.offset);
  std::vector<double> shares{0};
  while (plain.moment.frame < model.clock.frames()) {
    step(model, plain);
    step(model, moved);
    shares.push_back(dot(moved.get(pos) - plain.get(pos), leap.offset) /
                     length_squared(leap.offset));
  }
  return shares;
}

void compare_easing(AuditContext& audit, const Leap& leap, const Actor* rig) {
  for (const std::string& name : {leap.follower, rig != nullptr ? rig->name : leap.follower}) {
    if (audit.has_found(Flaw::frame_rate, name) || audit.has_found(Flaw::unstable_smoothing, name))
      return;
  }
  const double low = audit.settings().rates.front();
  const double high = audit.settings().rates.back();
  const std::vector<double> slow = easing_at(audit, leap, low);
  // What follows in fixed steps, or a frame late, starts later at one rate and eases alike.
  const std::vector<double> fast = slow[1] != 0 ? easing_at(audit, leap, high) : slow;
  if (fast[1] == 0) return;
  const auto fast_at = [&](std::size_t row) {
    const double exact = static_cast<double>(row) * high / low;
    const auto below = static_cast<std::size_t>(exact);
    return lerp(fast[below], fast[below + 1], exact - static_cast<double>(below));
  };
  std::size_t worst = 0;
  for (std::size_t row = 1; static_cast<double>(row) <= kWatchedSeconds * low; ++row) {
    if (std::abs(slow[row] - fast_at(row)) > std::abs(slow[worst] - fast_at(worst))) worst = row;
  }
  const double gap = std::abs(slow[worst] - fast_at(worst));
  if (gap <= audit.settings().tolerance) return;
  audit.advise(
      {Flaw::frame_rate, leap.follower, 0, gap * 100, "%",
       fmt::format(
           "the easing of '{}' depends on the frame rate: {:.3g} s after {} leaps, it has made "
           "up {:.1f}% at {:g} Hz and {:.1f}% at {:g} Hz",
           leap.follower, static_cast<double>(worst) / low, leap.target, slow[worst] * 100, low,
           fast_at(worst) * 100, high),
       rig != nullptr ? "Close `1 - exp(-rate * dt)` of the gap in each frame."
                      : "Use the model `cinemachine` or `spring`, which ease alike at any rate.",
       rig != nullptr
           ? line_for(audit, *rig, {.shows_in = motion_along("xyz"), .words = {"lerp", "dt"}})
           : setting_at(audit, {"cameras", leap.follower, "smoothing"})});
}

/// An actor that eases after another may stand for a camera, though none follows it.
void compare_bare_rig(AuditContext& audit, const Actor& rig) {
  const Actor* target = target_of_rig(audit.model(), rig);
  const auto carries = [&](const Camera& camera) { return camera.follows(rig); };
  if (target == nullptr || target->playback ||
      std::ranges::any_of(cameras_of(audit.model()), carries))
    return;
  const Leap leap{rig.name, target->name, {4 * size_of(audit.model(), *target), 0, 0}};
  // A chase at a set speed is no easing: it makes up less of a longer leap.
  const double hz = audit.settings().rates.front();
  const double share = easing_at(audit, leap, hz)[1];
  if (share > 0 && std::abs(easing_at(audit, {leap.follower, leap.target, leap.offset * 2}, hz)[1] -
                            share) < 1e-3 * share)
    compare_easing(audit, leap, &rig);
}

}  // namespace

void compare_camera_easing(AuditContext& audit, const Actor& actor) {
  const std::vector<double>& rates = audit.settings().rates;
  if (rates.empty() || rates.front() == rates.back() || actor.playback || audit.is_trial()) return;
  compare_bare_rig(audit, actor);
  for (const auto& [camera, rig] : followers_of(audit.model(), actor)) {
    if (rig == nullptr && !camera->settings().traits.eases) continue;
    const CameraView& view = camera->view(audit.written().setup.start);
    // A lead answers speed, and a leap has none to compare.
    compare_easing(audit,
                   {camera->name(),
                    actor.name,
                    view.axes.right * (view.half.x / 2),
                    {{"cameras." + camera->name() + ".look_ahead", Json()}}},
                   rig);
  }
}

}  // namespace feelbench::auditing
