#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/streak.hpp"
#include "feelbench/base/plural.hpp"

namespace feelbench::auditing {
namespace {

/// Sees `grounded` drop out briefly, again and again, with no jump to explain it.
class FlickerWatcher final : public Watcher {
 public:
  FlickerWatcher(const Model& model, const Actor& actor)
      : actor_(actor), least_jump_(unseen_distance(model, actor)) {}

  void observe(const State& state) override {
    const Moment& now = state.moment;
    const double height = state.get(actor_.body.pos).y;
    const bool grounded = state.flag(actor_.body.grounded);
    if (grounded != grounded_) {
      const bool brief = now.frame - changed_.frame <= 2 || now.now - changed_.now <= kBrief;
      if (!brief || !has_landed_) {
        drops_.end();
      } else if (grounded) {
        drops_.extend(changed_.now);
      }
      changed_ = now;
      grounded_ = grounded;
    }
    if (grounded) {
      has_landed_ = true;
      ground_height_ = height;
    } else if (state.get(actor_.body.vel).y > 0 && height > ground_height_ + least_jump_) {
      has_landed_ = false;
    }
  }

  void report(AuditContext& audit, const Variation& variation) override {
    if (!drops_.first()) return;
    std::string fix =
        "A mover finds the ground only when it moves into it: apply gravity on the ground too, or "
        "keep a small downward speed there.";
    if (const std::string_view advice = actor_.traits.grounding_advice; !advice.empty())
      fix += fmt::format(" {}", advice);
    audit.add({Flaw::grounded_flicker, actor_.name, *drops_.first(),
               static_cast<double>(drops_.total()), "times",
               fmt::format("{}.grounded flickers: it drops out and returns {}, with no jump",
                           actor_.name, counted(drops_.total(), "time")),
               fix,
               line_for(audit, *audit.model().find_actor(actor_.name),
                        {.shows_in = motion_along("y"), .words = {"dt", "+="}})},
              variation.label);
  }

 private:
  static constexpr Ticks kBrief = kTicksPerSecond / 15;

  const Actor& actor_;
  double least_jump_;
  bool grounded_ = false;
  bool has_landed_ = false;  ///< Since the start, or the last jump.
  double ground_height_ = 0;
  Moment changed_;
  Streak drops_{3};
};

void watch_grounded_flicker(const Variation& variation, Watchers& watchers) {
  for (const auto& actor : variation.model().actors)
    watchers.push_back(std::make_unique<FlickerWatcher>(variation.model(), *actor));
}

}  // namespace

Check grounded_flicker_check() { return {.watch = watch_grounded_flicker}; }

}  // namespace feelbench::auditing
