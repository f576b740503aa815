#include "feelbench/game/completion.hpp"

#include <algorithm>

#include "feelbench/base/maths.hpp"
#include "feelbench/game/names.hpp"
#include "feelbench/scenario/merge.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

/// Gives `key` a value unless it has one.
Json& take_default(Json& object, std::string_view key, Json value) {
  if (find_given(object, key) == nullptr) {
    set_places(value, object.place);
    object[key] = std::move(value);
  }
  return object[key];
}

void take_from_game(Json& document, std::string_view key, const Json& value) {
  const Json& taken = take_default(document, key, value);
  if (!(taken == value))
    fail(taken.place, "the game's {} is {}, so leave it out", key, value.dump());
}

void refuse_keys(const Json& object, std::initializer_list<std::string_view> keys,
                 std::string_view cause) {
  for (const std::string_view key : keys) {
    const Json* value = find_given(object, key);
    if (value != nullptr && !(*value == Json::object())) fail(value->place, "`{}` {}", key, cause);
  }
}

/// Each of the game's variables is a channel already, so `vars` has only to be right.
void check_variables(Json& actor, const GameInfo& game) {
  const Json* variables = find_given(actor, "vars");
  if (variables == nullptr) return;
  std::vector<std::string> known;
  known.reserve(game.variables.size());
  for (const GameVariable& variable : game.variables) known.push_back(variable.name);
  for (const Json::Member& variable : variables->members()) {
    if (std::count(known.begin(), known.end(), name_for_variable(variable.key)) == 0) {
      fail(variable.place, "the player has no variable '{}'{}", variable.key,
           suggest(variable.key, known));
    }
  }
  actor.erase("vars");
}

/// A timeline may spell an action as the game does, such as "move left".
void respell_inputs(Json& actor) {
  Json* timeline = actor.find("input");
  if (timeline == nullptr || !timeline->is_list()) return;
  for (Json& change : timeline->items()) {
    if (!change.is_object()) continue;
    for (Json::Member& input : change.members()) input.key = spelled_for_scripts(input.key);
  }
}

/// Moves the values that `owner` gives to the game's parameters into `described`.
void take_values(Json& owner, const GameInfo& game, Json& described) {
  if (find_given(owner, "params") == nullptr) return;
  std::erase_if(owner["params"].members(), [&](const Json::Member& written) {
    const GameParameter* parameter = find_game_parameter(game, {written.key, written.place});
    if (parameter != nullptr && !written.value.is_null())
      merge(described[parameter->name], written.value, {"params", parameter->name});
    return parameter != nullptr;
  });
}

void add_parameters(Json& document, const std::string& actor, const GameInfo& game) {
  Json described = Json::object();
  for (const GameParameter& parameter : game.parameters) {
    if (!parameter.refusal.empty()) continue;
    const bool is_flag = parameter.type == GameParameter::Type::flag;
    Json value = is_flag ? Json(parameter.value != 0) : Json(parameter.value);
    value.place = place_of(game, parameter.site);
    described.members().push_back({parameter.name, value, value.place});
  }
  take_values(document, game, described);
  take_values(document["actors"][actor], game, described);
  std::vector<Json::Member>& all = take_default(document, "params", Json::object()).members();
  all.insert(all.end(), described.members().begin(), described.members().end());
}

std::string add_camera(Json& document, const std::string& actor, const CameraView& view) {
  std::string name = "camera";
  for (const std::string_view section : {"actors", "cameras", "links", "replicas"}) {
    const Json* things = find_given(document, section);
    if (things != nullptr && find_given(*things, "camera") != nullptr) name = "game_camera";
  }
  Json camera = Json::object({{"follow", actor}, {"size", json_vector(view.half * 2, 2)}});
  if (view.spread > 0) camera["fov"] = 2 * maths::atan2_degrees(view.half.y, 1);
  take_default(take_default(document, "cameras", Json::object()), name, camera);
  return name;
}

}  // namespace

CompletedScenario::CompletedScenario(const Json& written, const GameSettings& settings,
                                     const GameInfo& game)
    : document(written) {
  take_from_game(document, "dims", game.dims);
  take_from_game(document, "unit", game.pixels ? "px" : "m");
  Json& clock = take_default(document, "clock", Json::object());
  refuse_keys(clock, {"jitter", "hitches", "frame_times", "dt", "interpolate"},
              "cannot be given to a game, whose engine runs steady frames by its own rules");
  take_default(clock, "hz", game.hz);
  take_default(clock, "fixed_hz", game.fixed_hz);

  Json& actor = take_default(take_default(document, "actors", Json::object()), settings.actor,
                             Json::object());
  refuse_keys(actor, {"machine", "mover", "recording", "facing", "cell", "events"},
              "cannot be given to the actor that a game moves");
  take_default(actor, "mover", Json::object());
  const Vec3 size = game.body_size;
  if (size.x > 0 && size.y > 0 && (game.dims == 2 || size.z > 0))
    take_default(actor, "body", Json::object({{"box", json_vector(size, game.dims)}}));
  check_variables(actor, game);
  respell_inputs(actor);
  add_parameters(document, settings.actor, game);
  if (game.view) camera = add_camera(document, settings.actor, *game.view);
}

}  // namespace feelbench
