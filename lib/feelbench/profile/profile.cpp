#include "feelbench/profile/profile.hpp"

#include <algorithm>
#include <atomic>

#include "feelbench/base/text.hpp"
#include "feelbench/base/thread_pool.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/profile/assists.hpp"
#include "feelbench/profile/falling.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

using profiling::Controls;
using profiling::JumpTrial;
using profiling::Reading;
using profiling::Role;
using profiling::RunTrial;
using profiling::Subject;

Reading read_run(const RunTrial& run, Figure figure) {
  switch (figure) {
    case Figure::top_speed:
      return run.top_speed();
    case Figure::time_to_top_speed:
      return run.time_to_top_speed();
    case Figure::stopping_time:
      return run.stopping_time();
    case Figure::stopping_distance:
      return run.stopping_distance();
    case Figure::turn_around_time:
      return run.turn_around_time();
    default:
      return run.input_latency();
  }
}

Reading read_jump(const Subject& subject, Figure figure) {
  const JumpTrial jump(subject);
  if (!jump.has_top())
    return {kNull, "It rises for as long as jump is held, so its jump has no top."};
  switch (figure) {
    case Figure::jump_height:
      return jump.jump_height();
    case Figure::time_to_apex:
      return jump.time_to_apex();
    case Figure::air_time:
      return jump.air_time();
    case Figure::short_hop_height:
      return jump.short_hop_height();
    case Figure::air_jumps:
      return jump.air_jumps();
    case Figure::jump_buffer:
      return jump_buffer(subject, jump);
    case Figure::input_latency:
      return jump.input_latency();
    default:
      break;
  }
  if (!subject.controls.run) return {};
  const RunTrial run(subject);
  if (figure == Figure::jump_distance) return jump.jump_distance(run);
  return figure == Figure::air_control ? jump.air_control(run) : coyote_time(subject, run, jump);
}

/// Plays only the trials that the figure needs. The arena plays each of them once.
Reading read_figure(const Subject& subject, Figure figure) {
  if (figure == Figure::fall_speed) return fall_speed(subject);
  const Controls& controls = subject.controls;
  const bool steers = controls.run && !controls.run->input.empty();
  const bool of_run =
      figure <= Figure::turn_around_time || (figure == Figure::input_latency && steers);
  if (of_run ? controls.run.has_value() : controls[Role::jump].has_value())
    return of_run ? read_run(RunTrial(subject), figure) : read_jump(subject, figure);
  if (!subject.controls_are_fresh) throw profiling::StaleControls{};
  return {};
}

void add_curves(const Subject& subject, Profile& profile) {
  std::optional<RunTrial> run;
  if (subject.controls.run) profile.curves["speed"] = run.emplace(subject).curve();
  if (std::isnan(profile[Figure::jump_height])) return;
  const JumpTrial jump(subject);
  profile.curves["jump"] = jump.full_curve();
  profile.curves["short_hop"] = jump.short_curve();
  if (run) profile.curves["running_jump"] = jump.running_curve(*run);
}

void read_figures(const Subject& subject, const ProfileOptions& options, Profile& profile) {
  std::vector<Figure> figures = options.figures;
  for (std::size_t i = 0; options.figures.empty() && i < kFigures.size(); ++i)
    figures.push_back(static_cast<Figure>(i));
  profile.controls = subject.controls;
  profile.notes = subject.controls.notes;
  profile.figures.fill(kNull);
  // Figures wait for the trials that they share, so each has a thread of its own.
  ThreadPool pool(thread_count(options.threads) == 1 ? 1 : std::ssize(figures));
  pool.map<Reading>(
      std::ssize(figures),
      [&](std::int64_t i) { return read_figure(subject, figures[static_cast<std::size_t>(i)]); },
      [&](std::int64_t i, const Reading& reading) {
        const Figure figure = figures[static_cast<std::size_t>(i)];
        profile.figures.at(static_cast<std::size_t>(figure)) = reading.value;
        if (reading.last_chance) profile.last_chances[figure] = *reading.last_chance;
        if (!reading.note.empty() &&
            std::count(profile.notes.begin(), profile.notes.end(), reading.note) == 0)
          profile.notes.push_back(reading.note);
        return true;
      });
  if (options.figures.empty()) add_curves(subject, profile);
}

std::vector<std::string> unused_inputs(const profiling::Arena& arena, const Controls& controls) {
  std::vector<std::string> names;
  for (const profiling::Control& control : arena.controls()) {
    const bool used =
        std::any_of(controls.by_role.begin(), controls.by_role.end(),
                    [&](const auto& role) { return role && role->input == control.input; });
    if (!used && (names.empty() || names.back() != control.input)) names.push_back(control.input);
  }
  return names;
}

}  // namespace

std::string choose_player(const Spec& spec, const std::string& name) {
  std::vector<std::string> all;
  std::vector<std::string> played;
  if (const Json* actors = find_given(spec.document(), "actors")) {
    for (const auto& [key, actor, place] : actors->members()) {
      if (actor.is_null()) continue;
      all.push_back(key);
      if (find_given(actor, "input") != nullptr) played.push_back(key);
    }
  }
  const Place place = Place::in(spec.name());
  const auto has = [&](std::string_view key) {
    return std::count(all.begin(), all.end(), key) > 0;
  };
  if (all.empty()) fail(place, "it has no actor to profile");
  if (!name.empty() && !has(name))
    fail(place, "there is no actor '{}'{}", name, suggest(name, all));
  if (!name.empty()) return name;
  if (all.size() == 1) return all[0];
  if (played.size() == 1) return played[0];
  if (has("hero") != has("player")) return has("hero") ? "hero" : "player";
  fail(place, "say which actor is meant, with --actor: {}", join(all, ", "));
}

profiling::Findings find_how_to_play(const Spec& spec, const std::string& actor, int threads) {
  const Setup setup = profiling::bind_without_frames(spec);
  profiling::Arena arena(spec, setup, choose_player(spec, actor));
  return {setup, find_controls(arena, threads)};
}

Profile take_profile(const Spec& spec, const ProfileOptions& options) {
  std::atomic<int> trials = 0;
  const std::string actor = choose_player(spec, options.actor);
  const profiling::Findings* findings = options.findings;
  profiling::Arena arena(
      spec, findings != nullptr ? findings->setup : profiling::bind_without_frames(spec), actor,
      [&] {
        ++trials;
        if (options.on_trial) options.on_trial();
      });
  Profile profile;
  try {
    if (findings == nullptr) throw profiling::StaleControls{};
    read_figures({arena, findings->controls, false}, options, profile);
  } catch (const profiling::StaleControls&) {
    read_figures({arena, find_controls(arena, options.threads)}, options, profile);
  }
  const Model& model = arena.model();
  profile.name = spec.name();
  profile.actor = arena.actor();
  if (const Game* game = game_of(model);
      game != nullptr && game_actor_of(spec.document()) == actor) {
    profile.node = game->info().node;
    profile.scene = game->info().scene;
    profile.inert = game->info().inert;
  }
  profile.unit = model.unit();
  profile.dims = model.dims;
  profile.hz = model.clock.hz();
  profile.body_height = arena.body_height();
  profile.other_inputs = unused_inputs(arena, profile.controls);
  profile.trials = trials;
  if (profile.controls.staging.has_floor && !arena.floor_tags().empty()) {
    profile.notes.push_back(fmt::format("The floor is tagged {}, as the ground is where it starts.",
                                        join(arena.floor_tags(), ", ")));
  }
  for (const Json::Member& member : arena.floor_material().members()) {
    if (!profile.controls.staging.has_floor) break;
    profile.notes.push_back(
        fmt::format("The floor has a {} of {}, as the ground has where it starts.", member.key,
                    member.value.number()));
  }
  if (!profile.controls.run && !profile.controls[Role::jump]) {
    profile.notes.emplace_back("No input makes it walk or jump.");
    if (!profile.scene.empty())
      profile.notes.emplace_back(
          "If a flag of the game's holds it still, change that with --set. If it is not the "
          "player, name that with --node.");
  }
  return profile;
}

Json Profile::to_json() const {
  Json left_inert = Json::list();
  for (const std::string& each : inert) left_inert.push(each);
  Json roles = Json::object();
  const Json presses = controls.presses();
  for (const Json::Member& role : presses.members())
    roles[role.key] = role.value.members().front().key;
  Json values = Json::object();
  for (std::size_t i = 0; i < kFigures.size(); ++i) values[kFigures.at(i).name] = figures.at(i);
  const auto list_of = [](const std::vector<std::string>& texts) {
    Json list = Json::list();
    for (const std::string& text : texts) list.push(text);
    return list;
  };
  Json lines = Json::object();
  for (const auto& [key, curve] : curves) {
    Json& line = lines[key] = Json::list();
    for (const auto& [x, y] : curve) line.push(Json::list({x, y}));
  }
  return Json::object({{"scenario", name},
                       {"actor", actor},
                       {"node", node.empty() ? Json() : Json(node)},
                       {"scene", scene.empty() ? Json() : Json(scene)},
                       {"inert", left_inert},
                       {"unit", unit},
                       {"hz", hz},
                       {"body_height", body_height},
                       {"controls", roles},
                       {"presses", presses},
                       {"other_inputs", list_of(other_inputs)},
                       {"profile", values},
                       {"notes", list_of(notes)},
                       {"trials", trials},
                       {"curves", lines}});
}

}  // namespace feelbench
