#include "feelbench/audit/checks.hpp"
#include "feelbench/base/plural.hpp"

namespace feelbench::auditing {
namespace {

class HiddenClipWatcher final : public Watcher {
 public:
  explicit HiddenClipWatcher(const Actor& actor)
      : actor_(actor), clips_(actor.machine.chart().clips), fates_(clips_.size()) {}

  void observe(const State& state) override {
    const Clip* shown = actor_.machine.clip(state).clip;
    if (shown != nullptr) fates_[static_cast<std::size_t>(shown - clips_.data())].shown = true;
    for (const Happening happening : actor_.machine.happenings(state)) {
      if (happening.kind != Happening::Kind::hidden_clip || shown == &clips_[happening.id])
        continue;
      Fate& fate = fates_[happening.id];
      if (++fate.hidden == 1 || fate.first == 0) {
        fate.first = state.moment.now;
        fate.replacement = shown;
      }
    }
  }

  void report(AuditContext& audit, const Variation& variation) override {
    for (std::size_t i = 0; i < clips_.size(); ++i) {
      const Fate& fate = fates_[i];
      // A clip that shows at other times is excused while the machine finds its first state, and
      // when another clock happens to put two events in one frame.
      const bool excused = fate.shown && (fate.first == 0 || !variation.as_written());
      if (fate.hidden == 0 || excused) continue;
      const std::string& name = clips_[i].name.text;
      const std::string ending = fate.replacement == nullptr
                                     ? "stopped"
                                     : fmt::format("replaced by '{}'", fate.replacement->name.text);
      audit.add(
          {Flaw::hidden_clip, actor_.name, fate.first, static_cast<double>(fate.hidden), "times",
           fmt::format("{}'s clip '{}' is {} in the frame in which it began, {}{}", actor_.name,
                       name, ending, fate.hidden == 1 ? "once" : counted(fate.hidden, "time"),
                       fate.shown ? "" : ", and is never seen"),
           "Let one state choose the clip, and have it wait for `clip_end` before the "
           "next is played.",
           line_for(audit, actor_,
                    {.from = {"play"},
                     .words = {fate.replacement != nullptr ? fate.replacement->name.text : name}})},
          variation.label, name);
    }
  }

 private:
  struct Fate {
    bool shown = false;
    std::int64_t hidden = 0;
    Ticks first = 0;
    const Clip* replacement = nullptr;
  };

  const Actor& actor_;
  const std::vector<Clip>& clips_;
  std::vector<Fate> fates_;
};

void watch_hidden_clips(const Variation& variation, Watchers& watchers) {
  for (const auto& actor : variation.model().actors) {
    if (!actor->playback && !actor->machine.chart().clips.empty())
      watchers.push_back(std::make_unique<HiddenClipWatcher>(*actor));
  }
}

}  // namespace

Check hidden_clip_check() { return {.watch = watch_hidden_clips}; }

}  // namespace feelbench::auditing
