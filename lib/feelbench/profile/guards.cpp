#include "feelbench/profile/guards.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "feelbench/base/files.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/profile/routines.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/trace/columns.hpp"

namespace feelbench {
namespace {

using profiling::Routine;
using profiling::Trial;
using ParameterGroup = std::vector<const GameParameter*>;

/// What a golden trace would hold, or why there is none.
struct GuardTrace {
  std::vector<double> cells{};
  std::string error{};
};

/// Another value, by about `factor`. `turn` varies that, so that no two changes cancel out.
double nudged(const GameParameter& parameter, double factor, std::size_t turn) {
  if (parameter.type == GameParameter::Type::flag) return 1 - parameter.value;
  if (parameter.value == 0) return parameter.must_be_whole ? 1 : factor;
  const double value = parameter.value * (factor + 0.01 * static_cast<double>(turn % 13));
  if (!parameter.must_be_whole) return value;
  return value > parameter.value ? std::ceil(value) : std::floor(value);
}

class GuardPlanner {
 public:
  GuardPlanner(const Spec& spec, int threads, const std::function<void()>& on_run)
      : spec_(spec),
        game_(open_game(spec.document(), *spec.files())),
        on_run_(on_run),
        pool_(threads),
        actor_(game_actor_of(spec.document())),
        arena_(spec, profiling::bind_without_frames(spec), actor_, on_run),
        profile_(take_profile(spec, {.actor = actor_, .threads = threads, .on_trial = on_run})),
        guards_{game_->info(), {}, {}, {}} {
    for (const GameParameter& parameter : game_->info().parameters) {
      if (parameter.refusal.empty() && parameter.is_read && !parameter.site.is_formula)
        unfelt_.push_back(&parameter);
    }
  }

  Guards plan() {
    const profiling::Controls& controls = profile_.controls;
    if (!controls.run && !controls[profiling::Role::jump]) {
      fail(Place::in(guards_.game.folder),
           "no input makes {} walk or jump, so there is no feel to guard; if it is not the player, "
           "name that with --node",
           guards_.game.node);
    }
    const std::vector<Routine> routines = profiling::plan_routines({arena_, controls}, profile_);
    for (const bool spare : {false, true}) add_routines(routines, spare);
    if (guards_.scenarios.empty()) throw Error(guards_.notes.front());
    // A limit shows when it is lowered, and a threshold that is never reached may when it is
    // raised.
    for (std::size_t i = 0; i < outcomes_.size(); ++i)
      find_felt(guards_.scenarios[i], outcomes_[i], 1.5);
    add_figures();
    for (const GameParameter* parameter : unfelt_) guards_.unfelt.push_back(parameter->name);
    return std::move(guards_);
  }

 private:
  [[nodiscard]] Json document_for(const std::string& description, const Trial& trial) const {
    const GameInfo& game = game_->info();
    const Json changes = arena_.changes_for(trial, profile_.controls.staging);
    Json played = spec_.document().at("game");
    played[game.engine] = real_path(game.folder);
    played["scene"] = game.scene;
    played["arena"] = true;
    Json actor = Json::object({{"node", game.node}});
    for (const Json::Member& member : changes.at("actors").at(actor_).members())
      actor[member.key] = member.value;
    // The player's variables are left out, so that renaming one fails nothing.
    Json channels = Json::list({actor_ + ".pos", actor_ + ".vel", actor_ + ".grounded"});
    if (game.view) channels.push("camera.pos");
    return Json::object({{"description", description},
                         {"game", played},
                         {"clock", changes.at("clock")},
                         {"world", changes.at("world")},
                         {"actors", Json::object({{actor_, actor}})},
                         {"trace", Json::object({{"channels", channels}})}});
  }

  [[nodiscard]] GuardTrace play(const Json& document, const std::vector<Override>& values,
                                const std::shared_ptr<FileStore>& files) const try {
    on_run_();
    const Setup setup = Spec::from_json(document, spec_.name(), files).bind(values);
    const std::vector<Column> columns = trace_columns(setup.model->layout, setup.model->trace);
    GuardTrace outcome;
    RowCallback keep([&](const State& state) {
      for (const Column& column : columns) outcome.cells.push_back(state[column.slot]);
    });
    run(setup, {&keep});
    return outcome;
  } catch (const Error& error) {
    return {.error = error.what()};
  }

  /// Nothing if the routine's input changes nothing.
  [[nodiscard]] std::optional<GuardTrace> rehearse(const Routine& routine) const {
    const Json document = document_for(routine.description, routine.trial);
    GuardTrace outcome = play(document, {}, spec_.files());
    if (!outcome.error.empty()) return outcome;
    if (routine.plain &&
        outcome.cells == play(document_for("", *routine.plain), {}, spec_.files()).cells)
      return std::nullopt;
    if (outcome.cells != play(document, {}, other_files_).cells)
      outcome.error = "the game plays it differently each time";
    return outcome;
  }

  void add_routines(std::vector<Routine> routines, bool spare) {
    std::erase_if(routines, [&](const Routine& routine) {
      return routine.is_spare != spare || (spare && unfelt_.empty());
    });
    std::vector<std::optional<GuardTrace>> outcomes;
    pool_.map<std::optional<GuardTrace>>(
        std::ssize(routines),
        [&](std::int64_t i) { return rehearse(routines[static_cast<std::size_t>(i)]); },
        [&](std::int64_t /*index*/, std::optional<GuardTrace>& outcome) {
          outcomes.push_back(std::move(outcome));
          return true;
        });
    for (std::size_t i = 0; i < routines.size(); ++i) {
      if (const std::optional<GuardTrace>& outcome = outcomes[i])
        add_routine(routines[i], *outcome);
    }
  }

  void add_routine(const Routine& routine, const GuardTrace& outcome) {
    if (!outcome.error.empty()) {
      if (!routine.is_spare)
        guards_.notes.push_back(fmt::format("'{}' is left out: {}", routine.name, outcome.error));
      return;
    }
    Guard guard{routine.name, document_for(routine.description, routine.trial)};
    find_felt(guard, outcome, 0.55);
    if (routine.is_spare && guard.feels.empty()) return;
    guards_.scenarios.push_back(std::move(guard));
    outcomes_.push_back(outcome);
  }

  /// Changes all the parameters that are still unfelt at once, and splits a group only if that
  /// shows.
  void find_felt(Guard& guard, const GuardTrace& usual, double factor) {
    constexpr std::size_t kParts = 4;
    ParameterGroup tried = unfelt_;
    std::erase_if(tried, [&](const GameParameter* each) {
      return refused_.contains({each, factor});
    });
    for (std::vector<ParameterGroup> groups{tried}; !tried.empty() && !groups.empty();) {
      std::vector<ParameterGroup> next;
      pool_.map<GuardTrace>(
          std::ssize(groups),
          [&](std::int64_t i) {
            std::vector<Override> values;
            for (const GameParameter* each : groups[static_cast<std::size_t>(i)])
              values.push_back({"params." + each->name, nudged(*each, factor, values.size())});
            return play(guard.document, values, spec_.files());
          },
          [&](std::int64_t i, const GuardTrace& outcome) {
            const ParameterGroup& group = groups[static_cast<std::size_t>(i)];
            if (outcome.cells == usual.cells) return true;
            if (group.size() > 1) {
              const std::size_t parts = std::min(kParts, group.size());
              for (std::size_t at = 0; at < group.size(); ++at) {
                if (at == 0 || at * parts / group.size() != (at - 1) * parts / group.size())
                  next.emplace_back();
                next.back().push_back(group[at]);
              }
            } else if (outcome.error.empty()) {
              guard.feels.push_back(group[0]->name);
              std::erase(unfelt_, group[0]);
            } else {
              refused_.emplace(group[0], factor);
            }
            return true;
          });
      groups = std::move(next);
    }
  }

  /// A golden profile says in a designer's words what has changed, and by how much.
  void add_figures() {
    Json document = document_for("The figures of the profile.", {.frames = 1});
    document["profile"] = Json::list({actor_ + ".*"});
    const Profile again = take_profile(Spec::from_json(document, spec_.name(), other_files_),
                                       {.actor = actor_, .on_trial = on_run_});
    if (again.to_json().at("profile") == profile_.to_json().at("profile")) {
      guards_.scenarios.insert(guards_.scenarios.begin(), {"profile", std::move(document)});
    } else {
      guards_.notes.emplace_back("'profile' is left out: its figures differ from run to run");
    }
  }

  Spec spec_;
  std::shared_ptr<const Game> game_;
  std::function<void()> on_run_;
  ThreadPool pool_;
  std::string actor_;
  profiling::Arena arena_;
  Profile profile_;
  Guards guards_;
  /// An open game remembers its runs, so one is played again from here.
  std::shared_ptr<FileStore> other_files_ = std::make_shared<FileStore>();
  std::vector<GuardTrace> outcomes_;  ///< Of each of the guards.
  ParameterGroup unfelt_;
  /// Changes that the game does not take.
  std::set<std::pair<const GameParameter*, double>> refused_;
};

}  // namespace

Guards plan_guards(const Spec& spec, int threads, const std::function<void()>& on_run) {
  return GuardPlanner(spec, threads, on_run).plan();
}

}  // namespace feelbench
