#include "feelbench/audit/audit.hpp"

#include <algorithm>

#include "feelbench/audit/checks.hpp"

namespace feelbench {
namespace auditing {
namespace {

/// In the order of `Flaw`.
auto checks() {
#define FEELBENCH_CHECK(name) name##_check(),
  return std::array{FEELBENCH_AUDIT_KINDS(FEELBENCH_CHECK)};
#undef FEELBENCH_CHECK
}

/// What a run did, besides what its watchers saw.
struct Watched {
  Ticks fastest = 0;  ///< The start of the frame in which an actor moved fastest.
  Ticks reached = 0;
  std::string error{};
};

Watched watch(AuditContext& audit, const Variation& variation) {
  Watchers watchers;
  for (const Check& check : checks()) {
    if (check.watch != nullptr) check.watch(variation, watchers);
  }
  Watched run;
  double top_speed = 0;
  try {
    variation.play([&](const State& state) {
      for (const auto& watcher : watchers) watcher->observe(state);
      run.reached = state.moment.now;
      for (const auto& actor : variation.model().actors) {
        const double speed = length(state.get(actor->body.motion));
        if (speed > top_speed * 1.01) run.fastest = state.moment.before;
        top_speed = std::max(top_speed, speed);
      }
    });
  } catch (const Error& error) {
    run.error = error.what();
  }
  for (const auto& watcher : watchers) watcher->report(audit, variation);
  return run;
}

void watch_variation(AuditContext& audit, const std::string& label, const OtherClock& clock) {
  Variation variation;
  try {
    variation = audit.vary(label, clock);
  } catch (const GameOver& error) {
    audit.report.variations.push_back(label);
    return audit.add({Flaw::frame_rate, "", 0, audit.seconds(), "s",
                      fmt::format("the run ends early, though not as written: {}", error.what()),
                      "Scale what `_process` adds by `delta`, or move it to `_physics_process`."},
                     label);
  } catch (const Error& error) {
    return audit.report.notes.push_back(fmt::format("not run {}: {}", label, error.what()));
  }
  audit.report.variations.push_back(label);
  const Watched run = watch(audit, variation);
  if (run.error.empty() || audit.has_found(Flaw::unstable_smoothing)) return;
  audit.add({Flaw::frame_rate, "", run.reached, audit.seconds() - to_seconds(run.reached), "s",
             fmt::format("the run stops with an error: {}", run.error),
             "Make that line safe for any `dt`."},
            label);
}

void watch_variations(AuditContext& audit, Ticks fastest) {
  const AuditSettings& settings = audit.settings();
  for (const double hz : settings.rates) watch_variation(audit, rate_label(hz), {hz});
  if (audit.game() != nullptr) return;
  const double hz = audit.model().clock.hz();
  if (settings.jitter > 0) watch_variation(audit, "with jitter", {hz, settings.jitter / hz});
  if (audit.hitch() > 1.01 / hz) {
    watch_variation(audit, fmt::format("with a frame of {:.3g} s", audit.hitch()),
                    {.hz = hz, .hitch_at = fastest});
  }
}

void note_what_a_game_hides(AuditContext& audit) {
  std::vector<std::string>& notes = audit.report.notes;
  if (audit.settings().jitter > 0 || audit.hitch() > 0)
    notes.emplace_back("not run with jitter or a long frame: a game's frames are steady");
  notes.emplace_back(
      "not checked in the game: diagonal_speed, camera_feedback and unstable_smoothing need a copy "
      "of the state, and a game gives only whole runs");
  notes.emplace_back(
      "not checked in the game: hidden_clip needs clips, and a game's are not traced");
  if (audit.game()->info().interpolates) {
    notes.emplace_back(
        "not checked in the game: judder needs the drawn position, which the engine interpolates");
  }
}

void make_experiments(AuditContext& audit, Turn turn) {
  const auto all = checks();
  for (std::size_t kind = 0; kind < all.size(); ++kind) {
    if (all[kind].experiment == nullptr || all[kind].turn != turn) continue;
    try {
      all[kind].experiment(audit);
    } catch (const Error& error) {
      audit.report.notes.push_back(
          fmt::format("the check for {} stopped early: {}", kFlawNames[kind], error.what()));
    }
  }
}

Json findings_to_json(const std::vector<Finding>& findings) {
  Json list = Json::list();
  for (const Finding& finding : findings) {
    const std::string where = finding.variation.empty() ? "" : finding.variation + ", ";
    Json& item = list.push(Json::object({
        {"kind", name_of(finding.kind)},
        {"frame", finding.frame},
        {"time", to_seconds(finding.time)},
        {"subject", finding.subject},
        {"variation", finding.variation.empty() ? "as written" : finding.variation},
        {"size", finding.size},
        {"unit", finding.unit},
        {"message", fmt::format("{}{}. {}", where, finding.symptom, finding.fix)},
        {"fix", finding.fix},
    }));
    if (!finding.reason.empty()) item["reason"] = finding.reason;
  }
  return list;
}

Json texts_to_json(const std::vector<std::string>& texts) {
  Json list = Json::list();
  for (const std::string& text : texts) list.push(text);
  return list;
}

}  // namespace
}  // namespace auditing

Json AuditReport::to_json() const {
  return Json::object({{"findings", auditing::findings_to_json(findings)},
                       {"accepted", auditing::findings_to_json(accepted)},
                       {"variations", auditing::texts_to_json(variations)},
                       {"notes", auditing::texts_to_json(notes)}});
}

AuditReport audit(const Spec& spec, Observer* onlooker) {
  using namespace auditing;
  AuditContext audit(spec, onlooker);
  if (audit.game() != nullptr) note_what_a_game_hides(audit);
  make_experiments(audit, Turn::before_any_run);
  const Watched written = watch(audit, audit.written());
  // Smoothing that diverges explains a failure; any other is the scenario's error, as in a run.
  if (!written.error.empty() && !audit.has_found(Flaw::unstable_smoothing))
    throw Error(written.error);
  watch_variations(audit, written.fastest);
  make_experiments(audit, Turn::early);
  make_experiments(audit, Turn::last);

  for (std::vector<Finding>* list : {&audit.report.findings, &audit.report.accepted}) {
    std::stable_sort(list->begin(), list->end(), [](const Finding& a, const Finding& b) {
      return std::tie(a.kind, a.time) < std::tie(b.kind, b.time);
    });
  }
  return std::move(audit.report);
}

}  // namespace feelbench
