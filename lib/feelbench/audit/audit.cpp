#include "feelbench/audit/audit.hpp"

#include <algorithm>

#include "feelbench/audit/checks.hpp"

namespace feelbench {
namespace auditing {
namespace {

/// What a run did, besides what its watchers saw.
struct Watched {
  Ticks fastest = 0;  ///< The start of the frame in which an actor moved fastest.
  Ticks reached = 0;
  std::string error{};
};

Watched watch(AuditContext& audit, const Variation& variation) {
  Watchers watchers;
  for (const auto add : {watch_grounded_flicker, watch_state_flapping, watch_hidden_clips,
                         watch_judder, watch_off_screen, watch_starved_buffers}) {
    add(variation, watchers);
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
  const double hz = audit.model().clock.hz();
  if (settings.jitter > 0) watch_variation(audit, "with jitter", {hz, settings.jitter / hz});
  if (audit.hitch() > 1.01 / hz) {
    watch_variation(audit, fmt::format("with a frame of {:.3g} s", audit.hitch()),
                    {.hz = hz, .hitch_at = fastest});
  }
}

void attempt(AuditContext& audit, Flaw kind, void (*check)(AuditContext&)) {
  try {
    check(audit);
  } catch (const Error& error) {
    audit.report.notes.push_back(
        fmt::format("the check for {} stopped early: {}", name_of(kind), error.what()));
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
  attempt(audit, Flaw::unstable_smoothing, check_unstable_smoothing);
  const Watched written = watch(audit, audit.written());
  // Smoothing that diverges explains a failure; any other is the scenario's error, as in a run.
  if (!written.error.empty() && !audit.has_found(Flaw::unstable_smoothing))
    throw Error(written.error);
  watch_variations(audit, written.fastest);
  attempt(audit, Flaw::camera_feedback, check_camera_feedback);
  attempt(audit, Flaw::frame_rate, check_frame_rate);
  attempt(audit, Flaw::lost_input, check_lost_input);
  attempt(audit, Flaw::diagonal_speed, check_diagonal_speed);

  for (std::vector<Finding>* list : {&audit.report.findings, &audit.report.accepted}) {
    std::stable_sort(list->begin(), list->end(), [](const Finding& a, const Finding& b) {
      return std::tie(a.kind, a.time) < std::tie(b.kind, b.time);
    });
  }
  return std::move(audit.report);
}

}  // namespace feelbench
