#include "feelbench/audit/checks.hpp"
#include "feelbench/cameras/camera.hpp"

namespace feelbench::auditing {
namespace {

class OffScreenWatcher final : public Watcher {
 public:
  OffScreenWatcher(const Camera& camera, const std::string& target, VecSlot pos, double height)
      : camera_(camera), target_(target), pos_(pos), height_(height) {}

  void observe(const State& state) override {
    const CameraView& view = camera_.view(state);
    const Vec3 feet = state.get(pos_);
    // A first-person view does not show its own feet.
    const bool is_own_eye = view.spread > 0 && length(level(view.eye - feet)) < height_ / 2 &&
                            std::abs(view.eye.y - feet.y) < 2 * height_;
    if (view.contains(feet) || is_own_eye) return;
    // A game's camera may close in on the head. An engine places it only in the first frames.
    const auto shows = [&](double share) {
      return view.contains(feet + Vec3{0, share * height_, 0});
    };
    if (camera_.is_recorded() && (state.moment.now <= kPlacing || shows(0.5) || shows(1))) return;
    if (!first_) first_ = state.moment.now;
    hidden_for_ += state.moment.now - state.moment.before;
  }

  void report(AuditContext& audit, const Variation& variation) override {
    if (!first_) return;
    const double seconds = to_seconds(hidden_for_);
    audit.add(
        {Flaw::off_screen, camera_.name(), *first_, seconds, "s",
         fmt::format("{} is outside the view of camera '{}' for {:.3g} s", target_, camera_.name(),
                     seconds),
         fix(), camera_.is_recorded() ? Place{} : setting_at(audit, {"cameras", camera_.name()})},
        variation.label, target_);
  }

 private:
  static constexpr Ticks kPlacing = kTicksPerSecond / 15;

  [[nodiscard]] std::string fix() const {
    if (camera_.is_recorded())
      return "Give the game's camera quicker smoothing, narrower drag margins or wider limits.";
    const CameraSettings& settings = camera_.settings();
    if (settings.follow.size() > 1)
      return "Give the camera `zoom_to_fit`, with room to zoom, or a larger `size`.";
    if (settings.hard_limit && settings.bounds) return "Widen the camera's `bounds`.";
    return fmt::format(
        "Give the camera a `hard_limit` below 1, quicker smoothing or a shorter look-ahead{}.",
        settings.bounds ? ", or widen its `bounds`" : "");
  }

  const Camera& camera_;
  const std::string& target_;
  VecSlot pos_;
  double height_;
  std::optional<Ticks> first_;
  Ticks hidden_for_ = 0;
};

void watch_off_screen(const Variation& variation, Watchers& watchers) {
  for (const Camera& camera : cameras_of(variation.model())) {
    for (const SourceText& target : camera.settings().follow) {
      const VecSlot pos{variation.model().layout.find(target.text + ".pos")->slot};
      watchers.push_back(std::make_unique<OffScreenWatcher>(
          camera, target.text, pos, size_of(variation.model(), target.text)));
    }
  }
}

}  // namespace

Check off_screen_check() { return {.watch = watch_off_screen, .suits_trials = false}; }

}  // namespace feelbench::auditing
