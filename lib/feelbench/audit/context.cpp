#include "feelbench/audit/context.hpp"

#include <algorithm>
#include <numeric>

#include "feelbench/base/plural.hpp"
#include "feelbench/kernel/input.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/kernel/timeline.hpp"
#include "feelbench/motion/collider.hpp"

namespace feelbench::auditing {

void Variation::play(FunctionRef<void(const State&)> see) const {
  State state = setup.start;
  for (see(state); state.moment.frame < model().clock.frames(); see(state)) {
    step(model(), state);
    if (onlooker != nullptr) onlooker->observe(state);
  }
}

AuditContext::AuditContext(const Spec& spec, Observer* onlooker)
    : shared_(std::make_shared<Shared>()), spec_(spec), written_{"", spec.bind(), onlooker} {
  shared_->is_crowd = model().actors.size() > kFew;
}

AuditContext::AuditContext(const AuditContext& whole, const Spec& part, std::string trial,
                           bool advises)
    : shared_(whole.shared_),
      spec_(part),
      written_{"", part.bind(), whole.written_.onlooker},
      trial_(std::move(trial)),
      advises_(advises) {}

double AuditContext::hitch() const { return std::min(settings().hitch, model().clock.max_dt()); }

const AuditSettings& AuditContext::settings() const { return model().system<AuditSettings>(); }

double AuditContext::seconds() const {
  return to_seconds(model().clock.time_of(model().clock.frames()));
}

void AuditContext::count_run() const {
  if (game() != nullptr) shared_->progress.tick(counted(shared_->runs++, "run"));
}

Json AuditContext::retimed_input(const Actor& actor, const OtherClock& clock) const {
  const std::vector<Ticks>& times = actor.input->timeline().entry_times();
  if (times.empty()) return Json::list();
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
    // A game's mouse is given in pixels a frame, and a hand is no faster on a faster screen.
    if (Json* motion = entry.find("mouse_motion");
        motion != nullptr && motion->is_list() && is_games(model(), actor)) {
      for (Json& part : motion->items()) {
        if (part.is_number()) part = part.number() * model().clock.hz() / clock.hz;
      }
    }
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

Variation AuditContext::with(const std::vector<Override>& overrides) const {
  return {"changed", spec_.bind(overrides), written_.onlooker};
}

OtherClock AuditContext::faster(double factor) const {
  const auto scaled = [&](double hz) {
    return game() != nullptr ? std::round(hz * factor) : hz * factor;
  };
  OtherClock clock{scaled(model().clock.hz())};
  if (const std::optional<double> fixed = model().clock.fixed_hz()) clock.fixed_hz = scaled(*fixed);
  return clock;
}

Variation AuditContext::vary(std::string label, const OtherClock& clock,
                             const std::vector<Override>& more) const {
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
  if (clock.fixed_hz) overrides.push_back({"clock.fixed_hz", *clock.fixed_hz});
  Json actors = Json::object();
  for (const auto& actor : model().actors) {
    if (!actor->input->timeline().entry_times().empty())
      actors[actor->name]["input"] = retimed_input(*actor, clock);
  }
  if (!actors.members().empty()) overrides.push_back({"actors", std::move(actors)});
  overrides.insert(overrides.end(), more.begin(), more.end());
  return {std::move(label), spec_.bind(overrides), written_.onlooker};
}

void AuditContext::add(Finding finding, const std::string& variation, const std::string& detail) {
  finding.variation = variation;
  keep(std::move(finding), detail, advises_);
}

void AuditContext::advise(Finding finding, const std::string& detail) {
  keep(std::move(finding), detail, true);
}

void AuditContext::keep(Finding finding, const std::string& detail, bool is_advice) {
  if (!shared_->found.emplace(finding.kind, finding.subject, detail).second) return;
  if (is_trial()) {
    finding.time = 0;
    finding.variation = finding.variation.empty() ? trial_ : trial_ + ", " + finding.variation;
  }
  finding.frame = std::min(model().clock.frame_at(finding.time), model().clock.frames());
  const std::optional<std::string> reason = settings().accepts(finding.kind, finding.subject);
  finding.reason = reason.value_or("");
  AuditReport& all = report();
  (reason ? all.accepted : is_advice ? all.advice : all.findings).push_back(std::move(finding));
}

void AuditContext::note(std::string text) {
  std::vector<std::string>& notes = report().notes;
  if (!is_trial() && std::count(notes.begin(), notes.end(), text) == 0)
    notes.push_back(std::move(text));
}

bool AuditContext::has_found(Flaw kind) const {
  const auto next = shared_->found.lower_bound({kind, "", ""});
  return next != shared_->found.end() && std::get<0>(*next) == kind;
}

bool AuditContext::has_found(Flaw kind, const std::string& subject) const {
  const auto next = shared_->found.lower_bound({kind, subject, ""});
  return next != shared_->found.end() && std::get<0>(*next) == kind &&
         std::get<1>(*next) == subject;
}

bool is_recorded(const Model& model, const Actor& actor) {
  return actor.playback && !is_games(model, actor);
}

std::string state_in_game(const Model& model, const Actor& actor, const State& state) {
  std::string name;
  if (const Channel* channel = model.layout.find(actor.name + ".state")) channel->text(state, name);
  return name;
}

std::vector<Json> replicas_of(const Model& model) {
  Json scene;
  for (const System* system : model.presenting) system->describe(scene);
  return scene.find("replicas") != nullptr ? scene.at("replicas").items() : std::vector<Json>{};
}

std::string rate_label(double hz) { return fmt::format("at {} Hz", hz); }

double unseen_distance(const Model& model, const Actor& actor) {
  // Whole-pixel moves round by up to a pixel.
  if (actor.traits.whole_pixels) return 1.5;
  return length_in(model.length_unit, 0.02, 0.5);
}

double size_of(const Model& model, const Actor& actor) {
  const Collider* collider = actor.components.find<Collider>();
  const double height = collider != nullptr ? collider->starting_bounds().size().y : 0;
  return height > 0 ? height : one_metre(model.length_unit);
}

double size_of(const Model& model, const std::string& name) {
  const Actor* actor = model.find_actor(name);
  return actor != nullptr ? size_of(model, *actor) : one_metre(model.length_unit);
}

}  // namespace feelbench::auditing
