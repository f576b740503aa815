#include "feelbench/audit/camera_easing.hpp"

#include <algorithm>

#include "feelbench/audit/followers.hpp"
#include "feelbench/audit/path.hpp"
#include "feelbench/kernel/step.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kWatchedSeconds = 1;

/// The share of a sudden move of its target that the camera has made up in each row.
std::vector<double> easing_at(const AuditContext& audit, const std::string& target,
                              const Camera& own, double hz) {
  // A lead answers speed, and a leap has none to compare.
  const Variation run = audit.vary("eased", {.hz = hz, .seconds = 2 * kWatchedSeconds},
                                   {{"cameras." + own.name() + ".look_ahead", Json()}});
  const Model& model = run.model();
  const Actor& actor = *model.find_actor(target);
  const VecSlot eye{model.layout.find(own.name() + ".pos")->slot};
  const CameraView& view = own.view(audit.written().setup.start);
  const Vec3 leap = view.axes.right * (view.half.x / 2);
  State plain = run.setup.start;
  plain[actor.frozen] = 2 * kWatchedSeconds * hz;
  State moved = plain;
  displace(model, actor, moved, leap);
  std::vector<double> shares{0};
  while (plain.moment.frame < model.clock.frames()) {
    step(model, plain);
    step(model, moved);
    shares.push_back(dot(moved.get(eye) - plain.get(eye), leap) / length_squared(leap));
  }
  return shares;
}

}  // namespace

void compare_camera_easing(AuditContext& audit, const Actor& actor) {
  const std::vector<double>& rates = audit.settings().rates;
  if (rates.empty() || rates.front() == rates.back() || actor.playback || audit.is_trial()) return;
  for (const auto& [camera, rig] : followers_of(audit.model(), actor)) {
    const std::string& name = camera->name();
    const bool is_told = audit.has_found(Flaw::unstable_smoothing, name) ||
                         (rig != nullptr && (audit.has_found(Flaw::frame_rate, rig->name) ||
                                             audit.has_found(Flaw::unstable_smoothing, rig->name)));
    if (is_told || (rig == nullptr && !camera->settings().traits.eases)) continue;
    const std::vector<double> slow = easing_at(audit, actor.name, *camera, rates.front());
    const std::vector<double> fast = easing_at(audit, actor.name, *camera, rates.back());
    // What follows in fixed steps, or a frame late, starts later at the slow rate and eases alike.
    const auto sets_off = [](const std::vector<double>& shares) {
      return std::find_if(shares.begin() + 1, shares.end(),
                          [](double share) { return share != 0; }) -
             1;
    };
    if (sets_off(slow) != slow.begin() || sets_off(fast) != fast.begin()) continue;
    const auto fast_at = [&](std::size_t row) {
      const double exact = static_cast<double>(row) * rates.back() / rates.front();
      const auto below = static_cast<std::size_t>(exact);
      return lerp(fast[below], fast[below + 1], exact - static_cast<double>(below));
    };
    std::size_t worst = 0;
    for (std::size_t row = 1; static_cast<double>(row) <= kWatchedSeconds * rates.front(); ++row) {
      if (std::abs(slow[row] - fast_at(row)) > std::abs(slow[worst] - fast_at(worst))) worst = row;
    }
    const double gap = std::abs(slow[worst] - fast_at(worst));
    if (gap <= audit.settings().tolerance) continue;
    audit.advise(
        {Flaw::frame_rate, name, 0, gap * 100, "%",
         fmt::format("the easing of camera '{}' depends on the frame rate: {:.3g} s after {} "
                     "leaps, it has made "
                     "up {:.1f}% at {:g} Hz and {:.1f}% at {:g} Hz",
                     name, static_cast<double>(worst) / rates.front(), actor.name,
                     slow[worst] * 100, rates.front(), fast_at(worst) * 100, rates.back()),
         rig != nullptr ? "Close `1 - exp(-rate * dt)` of the gap in each frame."
                        : "Use the model `cinemachine` or `spring`, which ease alike at any rate.",
         rig != nullptr
             ? line_for(audit, *rig, {.shows_in = motion_along("xyz"), .words = {"lerp", "dt"}})
             : setting_at(audit, {"cameras", name, "smoothing"})});
  }
}

}  // namespace feelbench::auditing
