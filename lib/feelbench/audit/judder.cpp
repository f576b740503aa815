#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/streak.hpp"
#include "feelbench/kernel/input.hpp"

namespace feelbench::auditing {
namespace {

/// Sees a moving body stand still for a frame or a few, again and again.
class JudderWatcher final : public Watcher {
 public:
  JudderWatcher(const Model& model, const Actor& actor)
      : model_(model), actor_(actor), move_(actor.input->find("move")) {}

  void observe(const State& state) override {
    const Moment& now = state.moment;
    const Vec3 moved = state.get(actor_.body.pos) - pos_;
    pos_ = state.get(actor_.body.pos);
    if (now.frame == 0) return;
    // An engine's body at rest creeps in the last digits of its 32-bit place.
    const double creep = is_games(model_, actor_) ? unseen_distance(model_, actor_) / 100 : kStill;
    if (length(moved) <= creep) {
      ++still_;
      between_steps_ = between_steps_ && is_between_steps(now);
      return;
    }
    const Vec3 stick = move_ != nullptr ? state.get({move_->raw}) : Vec3{};
    const bool carries_on = dot(moved, last_move_) > 0;
    if (carries_on && (still_ == 0 || is_stall(state, moved, stick))) {
      frames_ += still_ + 1;
      stalled_frames_ += still_;
      if (still_ > 0) note_stall(now);
    } else if (!stalls_.first()) {
      stalls_.end();
    }
    still_ = 0;
    between_steps_ = true;
    last_move_ = moved;
    moved_at_ = now;
    stick_ = stick;
  }

  void report(AuditContext& audit, const Variation& variation) override {
    if (!stalls_.first()) return;
    const Clock& clock = model_.clock;
    const double share = static_cast<double>(stalled_frames_) / static_cast<double>(frames_);
    const double fixed_hz = clock.fixed_hz().value_or(kInfinity);
    // Over a whole second of movement the count is exact, where a short stretch would round it.
    const double still =
        from_fixed_steps_ && fixed_hz < clock.hz() ? clock.hz() - fixed_hz : share * clock.hz();
    audit.add(
        {Flaw::judder, actor_.name, *stalls_.first(), still / clock.hz(), "of frames",
         fmt::format("{} stands still on {:.0f} frames in {:.0f} while it moves{}", actor_.name,
                     std::max(still, 1.0), clock.hz(),
                     from_fixed_steps_ ? fmt::format(", as it steps at {} Hz", fixed_hz) : ""),
         fix(), place(audit)},
        variation.label);
  }

 private:
  static constexpr double kStill = 1e-9;
  static constexpr Ticks kLongestStall = kTicksPerSecond / 8;

  [[nodiscard]] bool is_between_steps(const Moment& now) const {
    const Clock& clock = model_.clock;
    if (!clock.fixed_hz()) return false;
    // An engine chooses for itself in which frames its steps fall.
    if (is_games(model_, actor_))
      return static_cast<double>(still_) * *clock.fixed_hz() < clock.hz();
    return now.fixed_due == 0;
  }

  [[nodiscard]] bool is_stall(const State& state, Vec3 moved, Vec3 stick) const {
    if (between_steps_ && (!model_.clock.interpolates() || state.flag(actor_.body.teleported)))
      return true;
    // Slow movement in whole pixels or cells pauses by its nature, and so does a tapped stick.
    const double slow = model_.length_unit == LengthUnit::px ? 3 : 1;
    const bool in_steps = actor_.traits.whole_pixels || actor_.traits.on_grid ||
                          length(moved) < unseen_distance(model_, actor_) * slow;
    return !in_steps && stick == stick_ && state.moment.before - moved_at_.now <= kLongestStall;
  }

  void note_stall(const Moment& now) {
    if (!between_steps_ && now.now - stalled_at_ > 2 * kLongestStall) stalls_.end();
    if (!stalls_.first()) from_fixed_steps_ = between_steps_;
    stalls_.extend(model_.clock.time_of(moved_at_.frame + 1));
    stalled_at_ = now.now;
  }

  [[nodiscard]] std::string fix() const {
    if (!from_fixed_steps_) return "Move it a little in every frame, or interpolate its steps.";
    if (is_games(model_, actor_)) return std::string(dialect_of(model_, actor_).interpolate);
    if (!model_.clock.interpolates()) return "Set clock.interpolate to true.";
    return "Teleports are not interpolated, nor is a body whose mover runs in every frame: set "
           "`vel` instead.";
  }

  [[nodiscard]] Place place(const AuditContext& audit) const {
    if (!from_fixed_steps_ || model_.clock.interpolates())
      return line_for(audit, actor_, {.shows_in = motion_along("xyz"), .words = {"pos"}});
    return is_games(model_, actor_) ? Place{} : setting_at(audit, {"clock", "interpolate"});
  }

  const Model& model_;
  const Actor& actor_;
  const InputChannel* move_;
  Vec3 pos_;
  Vec3 last_move_;
  Vec3 stick_;
  Moment moved_at_;
  std::int64_t still_ = 0;
  bool between_steps_ = true;  ///< Whether no fixed step fell in the frames that `still_` counts.
  bool from_fixed_steps_ = false;
  Ticks stalled_at_ = 0;
  std::int64_t frames_ = 0;
  std::int64_t stalled_frames_ = 0;
  Streak stalls_{4};
};

void watch_judder(const Variation& variation, Watchers& watchers) {
  for (const auto& actor : variation.model().actors) {
    const Model& model = variation.model();
    if (is_games(model, *actor) && game_of(model)->info().interpolates) continue;
    if (!is_recorded(model, *actor) || variation.as_written())
      watchers.push_back(std::make_unique<JudderWatcher>(variation.model(), *actor));
  }
}

}  // namespace

Check judder_check() { return {.watch = watch_judder}; }

}  // namespace feelbench::auditing
