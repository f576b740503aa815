// A mouse that is still on the screen moves through the world with the camera. Each still spell is
// played again with the mouse pinned beside the actor, which opens that loop, and the two compared.
#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/game_camera_feedback.hpp"
#include "feelbench/cameras/camera.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench::auditing {
namespace {

constexpr std::int64_t kShortestSpell = 4;
constexpr Ticks kLongestSpell = 5 * kTicksPerSecond;
/// In halves of the view: the drift that is the loop's doing, and where it must take the actor.
constexpr double kLeastDrift = 0.2;
constexpr double kLeastOffCentre = 0.45;

/// The rows in which the mouse has one position.
struct StillSpell {
  std::int64_t first = 1;
  std::int64_t last = 1;
};

double off_centre(Vec3 screen) { return std::max(std::abs(screen.x), std::abs(screen.y)); }

class FeedbackCheck {
 public:
  FeedbackCheck(AuditContext& audit, const Camera& camera, const InputChannel& mouse)
      : audit_(audit),
        model_(audit.model()),
        camera_(camera),
        player_(*camera.player()),
        mouse_(mouse) {}

  void run() {
    State state = audit_.written().setup.start;
    for (const StillSpell& spell : still_spells()) {
      while (state.moment.frame < spell.first - 1) step(model_, state);
      compare(state, spell.last);
    }
  }

 private:
  [[nodiscard]] std::vector<StillSpell> still_spells() const {
    std::vector<StillSpell> spells;
    Vec3 pointer;
    audit_.written().play([&](const State& state) {
      const std::int64_t frame = state.moment.frame;
      if (frame == 0) return;
      if (frame == 1 || state.get({mouse_.raw}) != pointer) spells.push_back({frame});
      pointer = state.get({mouse_.raw});
      spells.back().last = frame;
    });
    std::erase_if(
        spells, [](const StillSpell& spell) { return spell.last - spell.first < kShortestSpell; });
    return spells;
  }

  [[nodiscard]] Vec3 on_screen(const State& state, Vec3 offset = {}) const {
    return camera_.view(state).to_screen(state.get(player_.body.pos) + offset);
  }

  void step_pointing(State& state, Vec3 pointer) const {
    player_.input->timeline().hold(state, mouse_, pointer);
    step(model_, state);
  }

  /// The degrees that the loop must add. A lead towards the mouse only catches up with it, so an
  /// actor that turns meanwhile is doing as it was told.
  [[nodiscard]] double least_turn() const {
    if (camera_.settings().look_ahead.model->traits().follows_facing) return 5;
    return camera_.follows(player_) ? 270 : 90;
  }

  void compare(const State& before, std::int64_t last) {
    State free = before;
    step(model_, free);
    const State first = free;
    const Vec3 beside = first.get(camera_.mouse()) - before.get(player_.body.pos);
    State pinned = first;
    double turned = 0;
    double drift = 0;
    double outermost = 0;
    while (free.moment.frame < last && free.moment.now < first.moment.now + kLongestSpell) {
      const double facing_gap = free[player_.body.facing] - pinned[player_.body.facing];
      step(model_, free);
      step_pointing(pinned, on_screen(pinned, beside));
      turned += std::abs(
          wrap_degrees(free[player_.body.facing] - pinned[player_.body.facing] - facing_gap));
      drift = std::max(drift, off_centre(on_screen(free) - on_screen(pinned)));
      outermost = std::max(outermost, off_centre(on_screen(free)));
    }
    const Ticks time = model_.clock.time_of(first.moment.frame + 1);
    if (drift > 1e-6 && turned >= least_turn()) {
      audit_.add(
          {Flaw::camera_feedback, camera_.name(), time, turned, "deg",
           fmt::format("{} turns by {:.0f} degrees while the mouse is still: its facing moves "
                       "camera '{}', which moves the mouse through the world",
                       player_.name, turned, camera_.name()),
           "Lead towards the mouse and not along the facing: use the `midpoint` look-ahead, with "
           "a `max_distance`.",
           setting_at(audit_, {"cameras", camera_.name(), "look_ahead"})});
    } else if (drift >= kLeastDrift && outermost >= kLeastOffCentre &&
               !is_tethered(first, free.moment.frame)) {
      const Vec3 lead =
          camera_.view(free).axes.to_local(camera_.view(free).eye - free.get(player_.body.pos));
      audit_.add(
          {Flaw::camera_feedback, camera_.name(), time, outermost, "half views",
           fmt::format("camera '{}' runs off while the mouse is still, since it carries the mouse "
                       "along: it ends {:.3g} {} from {}, who gets {:.0f}% of the way to the "
                       "view's edge",
                       camera_.name(), length({lead.x, lead.y, 0}), model_.unit(), player_.name,
                       outermost * 100),
           "Give the look-ahead a `max_distance` well inside the view.",
           setting_at(audit_, {"cameras", camera_.name(), "look_ahead"})});
    }
  }

  /// Whether something keeps the actor near, even with the mouse far beyond the view.
  [[nodiscard]] bool is_tethered(State state, std::int64_t last) const {
    const Vec3 far_away = normalize(state.get({mouse_.raw})) * 4;
    while (state.moment.frame < last) step_pointing(state, far_away);
    const Vec3 half = camera_.view(state).half;
    const Vec3 screen = on_screen(state);
    return length({screen.x * half.x, screen.y * half.y, 0}) < 0.95 * std::max(half.x, half.y);
  }

  AuditContext& audit_;
  const Model& model_;
  const Camera& camera_;
  const Actor& player_;
  const InputChannel& mouse_;
};

void check_camera_feedback(AuditContext& audit) {
  for (const Camera& camera : cameras_of(audit.model())) {
    const InputChannel* mouse =
        camera.player() != nullptr ? camera.player()->input->find("mouse") : nullptr;
    if (mouse != nullptr && mouse->set && !is_games(audit.model(), *camera.player()))
      FeedbackCheck(audit, camera, *mouse).run();
  }
}

}  // namespace

Check camera_feedback_check() {
  return {.experiment = check_camera_feedback, .turn = Turn::early, .trial = try_still_mouse};
}

}  // namespace feelbench::auditing
