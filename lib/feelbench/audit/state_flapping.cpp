#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/streak.hpp"
#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::auditing {
namespace {

/// Sees states that are entered again and again, a step or two after they were left.
class FlappingWatcher final : public Watcher {
 public:
  FlappingWatcher(const Variation& variation, const Actor& actor)
      : model_(variation.model()),
        actor_(actor),
        fixed_(variation.model().clock.fixed_hz().has_value()),
        // At a low rate, a quick blink that is meant takes few frames too.
        longest_cycle_(variation.as_written() ? 3 : 2) {
    for (const auto& each : actor.machine.chart().states) visits_.push_back({each.id.text});
  }

  void observe(const State& state) override {
    if (actor_.playback)
      return visit(visits_to(state_in_game(model_, actor_, state)), state.moment);
    for (const StateId id : actor_.machine.active(state)) visit(visits_[id], state.moment);
  }

  void report(AuditContext& audit, const Variation& variation) override {
    std::vector<std::string> names;
    Ticks first = kNever;
    std::int64_t returns = 0;
    Place place;
    for (const Visits& visits : visits_) {
      const Streak& streak = visits.returns;
      if (!streak.first()) continue;
      if (const auto id = actor_.machine.chart().find(visits.name); id && names.empty())
        place = actor_.machine.chart().states[*id].id.place;
      names.push_back("'" + visits.name + "'");
      first = std::min(first, *streak.first());
      returns = std::max(returns, streak.total());
    }
    if (names.empty()) return;
    audit.add({Flaw::state_flapping, actor_.name, first, static_cast<double>(returns), "times",
               fmt::format("{} flaps in and out of {} from one step to the next, {}", actor_.name,
                           join(names, " and "), counted(returns, "time")),
               fmt::format(
                   "Leave a gap between the conditions for entering and leaving, or give a state a "
                   "least time{}.",
                   actor_.playback ? "" : " with `state_time()`"),
               place},
              variation.label);
  }

 private:
  static constexpr std::int64_t kLongAgo = -1000;
  struct Visits {
    std::string name;
    std::int64_t last_active = kLongAgo;
    std::int64_t entered_frame = kLongAgo;
    std::int64_t entered_step = kLongAgo;
    Ticks entered_at = 0;
    Streak returns{3};
  };

  /// A game's states are known only once they are seen.
  Visits& visits_to(const std::string& name) {
    const auto known = std::find_if(visits_.begin(), visits_.end(),
                                    [&](const Visits& visits) { return visits.name == name; });
    return known != visits_.end() ? *known : visits_.emplace_back(Visits{name});
  }

  void visit(Visits& visits, const Moment& now) const {
    const std::int64_t fixed_steps = now.fixed_done + now.fixed_due;
    const bool stayed = visits.last_active == now.frame - 1;
    visits.last_active = now.frame;
    if (stayed) return;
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

  const Model& model_;
  const Actor& actor_;
  bool fixed_;
  std::int64_t longest_cycle_;
  std::vector<Visits> visits_;
};

void watch_state_flapping(const Variation& variation, Watchers& watchers) {
  for (const auto& actor : variation.model().actors) {
    if (!is_recorded(variation.model(), *actor))
      watchers.push_back(std::make_unique<FlappingWatcher>(variation, *actor));
  }
}

}  // namespace

Check state_flapping_check() { return {.watch = watch_state_flapping}; }

}  // namespace feelbench::auditing
