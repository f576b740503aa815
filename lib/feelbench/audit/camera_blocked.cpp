#include "feelbench/audit/checks.hpp"
#include "feelbench/cameras/camera.hpp"

namespace feelbench::auditing {
namespace {

/// Sees solids come between the eye and the whole of its target. A post that flits by is no matter.
class BlockedWatcher final : public Watcher {
 public:
  BlockedWatcher(const Model& model, const Camera& camera)
      : model_(model),
        camera_(camera),
        target_(camera.settings().follow.front().text),
        height_(size_of(model, target_)) {}

  void observe(const State& state) override {
    const Vec3 feet = camera_.targets(state).front().pos;
    const Vec3 eye = camera_.view(state).eye;
    const auto is_hidden = [&](Vec3 point) {
      return model_.world->raycast(point, eye - point, state.moment.game_now, kOneWayTag)
          .has_value();
    };
    const Vec3 aim = camera_.settings().target_offset;
    if (!is_hidden(feet + Vec3{0, height_ / 2, 0}) ||
        !is_hidden(feet + (aim.y > 0 ? aim : Vec3{0, height_, 0}))) {
      spell_ = 0;
      return;
    }
    const Ticks dt = state.moment.now - state.moment.before;
    const bool counted = spell_ >= kLeastSpell;
    spell_ += dt;
    if (spell_ < kLeastSpell) return;
    if (hidden_for_ == 0) first_ = state.moment.now - spell_ + dt;
    hidden_for_ += counted ? dt : spell_;
  }

  void report(AuditContext& audit, const Variation& /*variation*/) override {
    if (hidden_for_ == 0) return;
    const double seconds = to_seconds(hidden_for_);
    audit.advise(
        {Flaw::camera_blocked, camera_.name(), first_, seconds, "s",
         fmt::format("a solid hides {} from camera '{}' for {:.3g} s", target_, camera_.name(),
                     seconds),
         "Have the camera follow a helper actor that casts a ray back to it and shortens the "
         "`distance` on a hit, unless the game fades such solids.",
         setting_at(audit, {"cameras", camera_.name(), "distance"})});
  }

 private:
  static constexpr Ticks kLeastSpell = kTicksPerSecond / 6;

  const Model& model_;
  const Camera& camera_;
  std::string target_;
  double height_;
  Ticks spell_ = 0;
  Ticks first_ = 0;
  Ticks hidden_for_ = 0;
};

void watch_blocked_cameras(const Variation& variation, Watchers& watchers) {
  if (!variation.as_written() || variation.model().dims != 3) return;
  for (const Camera& camera : cameras_of(variation.model())) {
    // A view with no perspective and no distance has no eye to be behind anything.
    const CameraSettings& settings = camera.settings();
    if (!camera.is_recorded() && (settings.distance > 0 || settings.offset != Vec3{}))
      watchers.push_back(std::make_unique<BlockedWatcher>(variation.model(), camera));
  }
}

}  // namespace

Check camera_blocked_check() { return {.watch = watch_blocked_cameras, .suits_trials = false}; }

}  // namespace feelbench::auditing
