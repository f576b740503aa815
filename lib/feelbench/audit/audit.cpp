#include "feelbench/audit/audit.hpp"

#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/excerpts.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/base/plural.hpp"
#include "feelbench/game/twins.hpp"
#include "feelbench/kernel/input.hpp"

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

/// Calls `make` with each check that suits the scenario. One that fails leaves a note.
void each_check(AuditContext& audit, FunctionRef<void(const Check&)> make) {
  const auto all = checks();
  for (std::size_t kind = 0; kind < all.size(); ++kind) {
    try {
      if (all[kind].suits_trials || !audit.is_trial()) make(all[kind]);
    } catch (const Error& error) {
      audit.note(fmt::format("the check for {} stopped early: {}", kFlawNames[kind], error.what()));
    }
  }
}

Watched watch(AuditContext& audit, const Variation& variation, std::span<Path> paths = {}) {
  Watchers watchers;
  each_check(audit, [&](const Check& check) {
    if (check.watch != nullptr) check.watch(variation, watchers);
  });
  Watched run;
  double top_speed = 0;
  try {
    variation.play([&](const State& state) {
      for (const auto& watcher : watchers) watcher->observe(state);
      for (Path& path : paths) path.observe(state);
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
  const auto count_it = [&] {
    if (!audit.is_trial()) audit.report().variations.push_back(label);
  };
  try {
    variation = audit.vary(label, clock);
  } catch (const GameOver& error) {
    count_it();
    return audit.add(
        {Flaw::frame_rate, "", 0, audit.seconds(), "s",
         fmt::format("the run ends early, though not as written: {}", error.what()),
         std::string(dialect_of(audit.model(),
                                *audit.model().find_actor(game_actor_of(audit.spec().document())))
                         .heed_frame_rate)},
        label);
  } catch (const Error& error) {
    return audit.note(fmt::format("not run {}: {}", label, error.what()));
  }
  count_it();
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
  if (audit.settings().jitter > 0 || audit.hitch() > 0)
    audit.note("not run with jitter or a long frame: a game's frames are steady");
  if (audit.game()->info().engine == "godot") {
    audit.note(
        "not checked in the game: camera_feedback needs a copy of the state, and a game gives only "
        "whole runs");
  }
  audit.note(
      "not checked in the game: hidden_clip, shadowed_transition and camera_blocked need its "
      "clips, its transitions or its level, which rows do not hold");
  if (audit.game()->info().interpolates) {
    audit.note(
        "not checked in the game: judder, camera_late and screen_shiver need the drawn position, "
        "which the engine interpolates");
  }
}

void make_experiments(AuditContext& audit, Turn turn) {
  each_check(audit, [&](const Check& check) {
    if (check.experiment != nullptr && check.turn == turn) check.experiment(audit);
  });
}

/// All that is found from runs of the whole scenario. Gives each actor's path as written.
std::vector<Path> examine_whole(AuditContext& audit) {
  make_experiments(audit, Turn::before_any_run);
  std::vector<Path> paths = Path::for_all(audit.written());
  const Watched written = watch(audit, audit.written(), paths);
  // Smoothing that diverges explains a failure; any other is the scenario's error, as in a run.
  if (!written.error.empty() && !audit.has_found(Flaw::unstable_smoothing))
    throw Error(written.error);
  watch_variations(audit, written.fastest);
  make_experiments(audit, Turn::early);
  each_check(audit, [&](const Check& check) {
    if (check.read == nullptr) return;
    for (const Path& path : paths) check.read(audit, path);
  });
  make_experiments(audit, Turn::last);
  if (!written.error.empty()) paths.clear();
  return paths;
}

void examine_actor(AuditContext& audit, const std::string& name, bool is_first_of_design) {
  const Actor& actor = *audit.model().find_actor(name);
  each_check(audit, [&](const Check& check) {
    if (check.of_actor != nullptr) check.of_actor(audit, actor);
    if (check.of_design != nullptr && is_first_of_design) check.of_design(audit, actor);
  });
}

void put_through_trials(AuditContext& audit, const Actor& actor) {
  const std::deque<InputChannel>& inputs = actor.input->channels();
  const auto is_control = [](const InputChannel& input) {
    return input.read && input.name != "mouse";
  };
  // The grid mover leaves its actor none of the faults that trials look for.
  if (!audit.settings().trials || actor.traits.on_grid ||
      std::none_of(inputs.begin(), inputs.end(), is_control))
    return;
  try {
    Trials trials(audit, actor);
    if (!trials.controls().run && !trials.controls()[Role::jump]) return;
    each_check(audit, [&](const Check& check) {
      if (check.trial != nullptr) check.trial(trials);
    });
    AuditContext tour = trials.tour();
    examine_whole(tour);
    examine_actor(tour, actor.name, true);
  } catch (const Error& error) {
    audit.note(fmt::format("{} was not put through trials: {}", actor.name, error.what()));
  }
}

/// An experiment costs a run of all that is in the scenario, so a crowd is taken in excerpts.
void examine_actors(AuditContext& audit, const std::vector<Path>& paths) {
  const Excerpts excerpts(audit);
  std::set<std::string> designs;
  // Of those that need the whole scenario: the first of their designs, and the others.
  std::array<std::size_t, 2> in_whole{};
  std::size_t left_out = 0;
  for (const Path& path : paths) {
    if (is_recorded(audit.model(), path.actor())) continue;
    const bool is_first = designs.insert(excerpts.design_of(path.actor())).second;
    std::optional<AuditContext> excerpt = audit.is_crowd() ? excerpts.around(path) : std::nullopt;
    if (!excerpt && ++in_whole.at(is_first ? 0 : 1) > kFew) {
      ++left_out;
      continue;
    }
    AuditContext& scenario = excerpt ? *excerpt : audit;
    const std::string& name = path.actor().name;
    examine_actor(scenario, name, is_first);
    if (is_first) put_through_trials(scenario, *scenario.model().find_actor(name));
  }
  if (left_out > 0) {
    audit.note(
        fmt::format("{} that the crowd jostles or hits had only their runs read, and no "
                    "experiments of their own",
                    counted(left_out, "actor")));
  }
}

/// Adds the kinds that need the game's level or a copy of its state, which only its twin has.
void examine_twin(AuditContext& audit, Observer* onlooker) {
  constexpr std::array kKinds{Flaw::unstable_smoothing, Flaw::slope_hop, Flaw::slope_speed};
  try {
    const AuditReport found =
        feelbench::audit(twin_of(audit.spec()).with({{"twin.freezes", true}}), onlooker);
    for (const auto list : {&AuditReport::findings, &AuditReport::advice, &AuditReport::accepted}) {
      for (Finding finding : found.*list) {
        if (std::ranges::count(kKinds, finding.kind) == 0) continue;
        finding.place = {};
        finding.variation += finding.variation.empty() ? "on its twin" : ", on its twin";
        (audit.report().*list).push_back(std::move(finding));
      }
    }
  } catch (const Error& error) {
    audit.note(fmt::format(
        "not checked in the game: unstable_smoothing, slope_hop and slope_speed need its twin: {}",
        error.what()));
  }
}

Json findings_to_json(const std::vector<Finding>& findings) {
  Json list = Json::list();
  for (const Finding& finding : findings) {
    const std::string run = finding.variation.empty() ? "" : finding.variation + ", ";
    const std::string line = finding.where();
    Json& item = list.push(Json::object({
        {"kind", name_of(finding.kind)},
        {"frame", finding.frame},
        {"time", to_seconds(finding.time)},
        {"subject", finding.subject},
        {"variation", finding.variation.empty() ? "as written" : finding.variation},
        {"size", finding.size},
        {"unit", finding.unit},
        {"message", fmt::format("{}{}. {}{}", run, finding.symptom, finding.fix,
                                line.empty() ? "" : " See " + line + ".")},
        {"fix", finding.fix},
        {"file", line.empty() ? Json() : Json(*finding.place.file)},
        {"line", line.empty() ? Json() : Json(finding.place.line)},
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

std::string Finding::where() const {
  return place.file && place.line > 0 ? fmt::format("{}:{}", *place.file, place.line) : "";
}

Json AuditReport::to_json() const {
  return Json::object({{"findings", auditing::findings_to_json(findings)},
                       {"advice", auditing::findings_to_json(advice)},
                       {"accepted", auditing::findings_to_json(accepted)},
                       {"variations", auditing::texts_to_json(variations)},
                       {"notes", auditing::texts_to_json(notes)}});
}

AuditReport audit(const Spec& spec, Observer* onlooker) {
  using namespace auditing;
  AuditContext audit(spec, onlooker);
  if (audit.game() != nullptr) note_what_a_game_hides(audit);
  examine_actors(audit, examine_whole(audit));
  if (audit.game() != nullptr) examine_twin(audit, onlooker);

  AuditReport& report = audit.report();
  for (std::vector<Finding>* list : {&report.findings, &report.advice, &report.accepted}) {
    std::stable_sort(list->begin(), list->end(), [](const Finding& a, const Finding& b) {
      return std::tie(a.kind, a.time) < std::tie(b.kind, b.time);
    });
  }
  return std::move(report);
}

}  // namespace feelbench
