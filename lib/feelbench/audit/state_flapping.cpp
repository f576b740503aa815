#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/streak.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::auditing {
namespace {

/// Sees states that are entered again and again, a step or two after they were left.
class FlappingWatcher final : public Watcher {
 public:
  FlappingWatcher(const Variation& variation, const Actor& actor)
      : actor_(actor),
        fixed_(variation.model().clock.fixed_hz().has_value()),
        // At a low rate, a quick blink that is meant takes few frames too.
        longest_cycle_(variation.as_written() ? 3 : 2),
        visits_(actor.machine.chart().states.size()) {}

  void observe(const State& state) override {
    const Moment& now = state.moment;
    const std::int64_t fixed_steps = now.fixed_done + now.fixed_due;
    for (const StateId id : actor_.machine.active(state)) {
      Visits& visits = visits_[id];
      const bool stayed = visits.last_active == now.frame - 1;
      visits.last_active = now.frame;
      if (stayed) continue;
      const bool quick = now.frame - visits.entered_frame <= longest_cycle_ ||
                         (fixed_ && fixed_steps - visits.entered_step <= longest_cycle_);
      if (quick) {
        visits.returns.extend(visits.entered_at);
      } else {
        visits.returns.end();
      }
      visits.entered_frame = now.frame;
      visits.entered_step = fixed_steps;
      visits.entered_at = now.now;
    }
  }

  void report(AuditContext& audit, const Variation& variation) override {
    std::vector<std::string> names;
    Ticks first = kNever;
    std::int64_t returns = 0;
    for (StateId id = 0; id < visits_.size(); ++id) {
      const Streak& streak = visits_[id].returns;
      if (!streak.first()) continue;
      names.push_back("'" + actor_.machine.chart().states[id].id.text + "'");
      first = std::min(first, *streak.first());
      returns = std::max(returns, streak.total());
    }
    if (names.empty()) return;
    audit.add({Flaw::state_flapping, actor_.name, first, static_cast<double>(returns), "times",
               fmt::format("{} flaps in and out of {} from one step to the next, {}", actor_.name,
                           join(names, " and "), counted(returns, "time")),
               "Leave a gap between the conditions for entering and leaving, or give a state a "
               "least time with `state_time()`."},
              variation.label);
  }

 private:
  static constexpr std::int64_t kLongAgo = -1000;
  struct Visits {
    std::int64_t last_active = kLongAgo;
    std::int64_t entered_frame = kLongAgo;
    std::int64_t entered_step = kLongAgo;
    Ticks entered_at = 0;
    Streak returns{3};
  };

  const Actor& actor_;
  bool fixed_;
  std::int64_t longest_cycle_;
  std::vector<Visits> visits_;
};

void watch_state_flapping(const Variation& variation, Watchers& watchers) {
  for (const auto& actor : variation.model().actors) {
    if (!actor->playback) watchers.push_back(std::make_unique<FlappingWatcher>(variation, *actor));
  }
}

}  // namespace

Check state_flapping_check() { return {.watch = watch_state_flapping}; }

}  // namespace feelbench::auditing
