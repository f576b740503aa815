#include "feelbench/game/twins.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "feelbench/base/hash.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/game/binding.hpp"
#include "feelbench/game/mirror.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/step.hpp"
#include "feelbench/scenario/model_reader.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

/// The largest distance between a faithful twin and its game.
constexpr double kTwinPixels = 0.25;
constexpr double kTwinMetres = 0.01;

TwinMaker& twin_maker() {
  static TwinMaker maker;
  return maker;
}

/// Of the game alone, with none of the scenario's own input or values.
Json bare_scenario_of(const GameInfo& game, const std::string& actor) {
  return Json::object(
      {{"game",
        Json::object({{"godot", real_path(game.folder)}, {"scene", game.scene}, {"alone", true}})},
       {"clock", Json::object({{"frames", 0}})},
       {"actors", Json::object({{actor, Json::object({{"node", game.node}})}})}});
}

std::string cached_twin(const GameInfo& game, const std::string& actor) {
  const Json bare = bare_scenario_of(game, actor);
  Hasher key;
  key.add(game.fingerprint);
  key.add(bare.dump());
  key.add(FEELBENCH_VERSION);
  key.add(scenario_schema().dump());
  const std::filesystem::path folder = cache_folder() / "twins";
  const std::filesystem::path file = folder / fmt::format("{:016x}.json", key.value());
  if (!std::filesystem::exists(file)) {
    if (!twin_maker())
      fail(Place::in(game.folder), "this needs the game's twin; make it with `feelbench import`");
    std::filesystem::create_directories(folder);
    twin_maker()(bare, platform::to_text(file));
  }
  return platform::to_text(file);
}

/// Gives the game's parameters the names that the twin has for them.
void rename_parameters(Json& owner, const GameInfo& game) {
  if (find_given(owner, "params") == nullptr) return;
  for (Json::Member& written : owner["params"].members()) {
    if (const GameParameter* own = find_game_parameter(game, {written.key, written.place}))
      written.key = own->name;
  }
}

/// With the game's own actions in the place of `move` and `jump`.
Json own_timeline(const Json& timeline, const Json& presses) {
  Json changes = Json::list();
  for (const Json& entry : timeline.items()) {
    Json& made = changes.push(entry);
    for (const Json::Member& press : presses.members()) {
      const bool is_move = press.key.find("move.") < 2;
      const Json* given = entry.find(is_move ? "move" : press.key);
      if (given == nullptr || (!is_move && press.key != "jump")) continue;
      Json value = *given;
      if (is_move) {
        const double along = given->items()[press.key.ends_with('y') ? 1 : 0].number();
        value = std::max(press.key.starts_with('-') ? -along : along, 0.0);
      }
      made.erase(is_move ? "move" : "jump");
      for (const Json& action : press.value.items()) made[action.text()] = value;
    }
  }
  return changes;
}

std::vector<Vec3> path_in(const Setup& setup, const std::string& actor) {
  const VecSlot pos = setup.model->find_actor(actor)->body.pos;
  State state = setup.start;
  std::vector<Vec3> path{state.get(pos)};
  while (state.moment.frame < setup.model->clock.frames()) {
    step(*setup.model, state);
    path.push_back(state.get(pos));
  }
  return path;
}

Json playing(Json document, const std::string& actor, Json timeline, std::int64_t frames) {
  for (const std::string_view key : {"expect", "reach", "windows", "measures"}) document.erase(key);
  document["clock"].erase("seconds");
  document["clock"]["frames"] = frames;
  document["actors"][actor]["input"] = std::move(timeline);
  return document;
}

}  // namespace

void set_twin_maker(TwinMaker maker) { twin_maker() = std::move(maker); }

Spec twin_of(const Spec& spec) {
  Json document = spec.document();
  const std::shared_ptr<const Game> game = open_game(document, *spec.files());
  const GameInfo& info = game->info();
  if (info.engine != "godot") static_cast<void>(game->anatomy({}));
  const GameSettings settings = GameSettings::read(document);
  if (settings.arena)
    fail(document.at("game").place, "a twin has its game's level, and no `arena`");
  const std::string file = cached_twin(info, settings.actor);

  document.erase("game");
  document["extends"] = file;
  rename_parameters(document, info);
  Json& actor = document["actors"][settings.actor];
  for (const std::string_view key : {"node", "vars", "body"}) actor.erase(key);
  rename_parameters(actor, info);
  Spec twin = Spec::from_json(std::move(document), spec.name(), spec.files());
  if (const Json& made = twin.document().at("twin"); !made.at("faithful").flag()) {
    fail(Place::in(info.folder), "this needs a twin of the game, and that is not faithful: {}",
         made.at("fault").text());
  }
  return twin;
}

Spec with_copyable_state(const Spec& spec) {
  return find_given(spec.document(), "game") != nullptr ? twin_of(spec) : spec;
}

Json game_scenario_with(const Spec& spec, const Json& timeline, std::int64_t frames) {
  const GameSettings settings = GameSettings::read(spec.document());
  const Spec twin = twin_of(spec);
  Json played = playing(spec.document(), settings.actor,
                        own_timeline(timeline, twin.document().at("twin").at("presses")), frames);
  played["game"]["godot"] = real_path(settings.godot.text);
  played["game"]["alone"] = true;
  return played;
}

Json replay_in_game(const Spec& spec, const Json& timeline, std::int64_t frames) {
  const std::string actor = game_actor_of(spec.document());
  const auto bound = [&](Json document) {
    return Spec::from_json(std::move(document), spec.name(), spec.files()).bind();
  };
  const Setup twin = bound(playing(twin_of(spec).document(), actor, timeline, frames));
  const std::vector<Vec3> in_twin = path_in(twin, actor);
  std::vector<Vec3> in_game;
  try {
    in_game = path_in(bound(game_scenario_with(spec, timeline, frames)), actor);
  } catch (const GameOver& over) {
    return Json::object(
        {{"agree", false}, {"worst", Json()}, {"frame", Json()}, {"error", over.what()}});
  }
  const double tolerance = twin.model->dims == 2 ? kTwinPixels : kTwinMetres;
  double worst = 0;
  Json parting;
  for (std::size_t row = 0; row < in_twin.size(); ++row) {
    worst = std::max(worst, distance(in_twin[row], in_game[row]));
    if (worst > tolerance && parting.is_null()) parting = static_cast<std::int64_t>(row);
  }
  return Json::object({{"agree", parting.is_null()},
                       {"worst", worst},
                       {"frame", parting},
                       {"at_end", distance(in_twin.back(), in_game.back())}});
}

}  // namespace feelbench
