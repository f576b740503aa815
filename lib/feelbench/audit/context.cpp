#include "feelbench/audit/context.hpp"
#include "feelbench/base/plural.hpp"

#include <algorithm>
#include <numeric>

#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/kernel/timeline.hpp"

namespace feelbench::auditing {

void Variation::play(FunctionRef<void(const State&)> see) const {
  State state = setup.start;
  for (see(state); state.moment.frame < model().clock.frames(); see(state)) {
    step(model(), state);
    if (onlooker != nullptr) onlooker->observe(state);
  }
}

AuditContext::AuditContext(const Spec& spec, Observer* onlooker)
    : spec_(spec), written_{"", spec.bind(), onlooker} {}

double AuditContext::hitch() const { return std::min(settings().hitch, model().clock.max_dt()); }

const AuditSettings& AuditContext::settings() const { return model().system<AuditSettings>(); }

double AuditContext::seconds() const {
  return to_seconds(model().clock.time_of(model().clock.frames()));
}

void AuditContext::count_run() const {
  if (game() != nullptr) progress_.tick(counted(runs_++, "run"));
}

Json AuditContext::retimed_input(const Actor& actor, const OtherClock& clock) const {
  const std::vector<Ticks>& times = actor.input->timeline().entry_times();
  const std::vector<Json>& entries =
      spec_.document().at("actors").at(actor.name).at("input").items();
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return times[a] < times[b]; });

  Json retimed = Json::list();
  for (const std::size_t index : order) {
    Json& entry = retimed.push(entries[index]);
    entry.erase("at");
    entry.erase("frame");
    const double time = to_seconds(times[index]);
    if (clock.input_every == 0) {
      entry["at"] = time;
    } else {
      constexpr double kRounding = 1e-6;
      const double due = std::ceil(time * clock.hz / clock.input_every - kRounding);
      entry["frame"] = std::max(due, 0.0) * clock.input_every;
    }
  }
  return retimed;
}

Variation AuditContext::vary(std::string label, const OtherClock& clock) const {
  count_run();
  Json hitches;
  if (clock.hitch_at) {
    hitches.push(
        Json::object({{"at", to_seconds(*clock.hitch_at)}, {"seconds", hitch() - 1 / clock.hz}}));
  }
  std::vector<Override> overrides{{"clock.hz", clock.hz},
                                  {"clock.frames", {}},
                                  {"clock.jitter", clock.jitter > 0 ? Json(clock.jitter) : Json()},
                                  {"clock.seconds", clock.seconds.value_or(seconds())},
                                  {"clock.hitches", hitches},
                                  {"clock.frame_times", {}},
                                  {"clock.dt", {}}};
  Json actors = Json::object();
  for (const auto& actor : model().actors) {
    if (!actor->input->timeline().entry_times().empty())
      actors[actor->name]["input"] = retimed_input(*actor, clock);
  }
  if (!actors.members().empty()) overrides.push_back({"actors", std::move(actors)});
  return {std::move(label), spec_.bind(overrides), written_.onlooker};
}

void AuditContext::add(Finding finding, const std::string& variation, const std::string& detail) {
  if (!found_.emplace(finding.kind, finding.subject, detail).second) return;
  finding.frame = std::min(model().clock.frame_at(finding.time), model().clock.frames());
  finding.variation = variation;
  const std::optional<std::string> reason = settings().accepts(finding.kind, finding.subject);
  finding.reason = reason.value_or("");
  (reason ? report.accepted : report.findings).push_back(std::move(finding));
}

bool AuditContext::has_found(Flaw kind) const {
  return std::any_of(found_.begin(), found_.end(),
                     [&](const auto& key) { return std::get<Flaw>(key) == kind; });
}

bool is_recorded(const Model& model, const Actor& actor) {
  return actor.playback && !is_games(model, actor);
}

std::string state_in_game(const Model& model, const Actor& actor, const State& state) {
  std::string name;
  if (const Channel* channel = model.layout.find(actor.name + ".state")) channel->text(state, name);
  return name;
}

std::string rate_label(double hz) { return fmt::format("at {} Hz", hz); }

double unseen_distance(const Model& model, const Actor& actor) {
  // Whole-pixel moves round by up to a pixel.
  if (actor.traits.whole_pixels) return 1.5;
  return length_in(model.length_unit, 0.02, 0.5);
}

}  // namespace feelbench::auditing
