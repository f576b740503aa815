#include "feelbench/game/godot/player_search.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/controls.hpp"
#include "feelbench/game/godot/scene_search.hpp"
#include "feelbench/game/names.hpp"

namespace feelbench::godot {
namespace {

using Paths = std::vector<std::string>;

/// The nodes that could be the player, some frames after the start.
struct Cast {
  Cast(const Jobs& jobs, int frames) : wait(frames) {
    Json job = jobs.survey("", 0);
    job["wait"] = wait;
    const Json survey = jobs.run(job).result.at("survey");
    actions = survey.at("actions");
    for (const Json::Member& node : survey.at("bodies").members()) {
      all.push_back(node.key);
      if (!node.value.at("is_body").flag()) continue;
      bodies.push_back(node.key);
      const std::vector<Json>& scripts = node.value.at("scripts").items();
      if (std::any_of(scripts.begin(), scripts.end(), [&](const Json& path) {
            return reads_input(jobs.project().script(path.text()));
          }))
        readers.push_back(node.key);
    }
  }

  int wait;
  Json actions;
  Paths all;
  Paths bodies;
  Paths readers;  ///< Bodies with a script that reads input.
};

/// Those of `candidates` that end up elsewhere when one of the inputs is held.
Paths moved_by_input(const Jobs& jobs, const Cast& cast, const Paths& candidates) {
  constexpr int kMostTried = 24;
  std::vector<const GdScript*> scripts;
  for (const auto& [path, script] : jobs.project().scripts()) scripts.push_back(&script);
  const Controls controls(jobs.project(), cast.actions, scripts);
  Json job = jobs.survey("", jobs.physics_hz() / 2);
  job["wait"] = cast.wait;
  const Json idle = jobs.run(job).result.at("survey").at("bodies");
  std::set<std::string> moved;
  int tried = 0;
  for (const GameInput& input : controls.inputs()) {
    if (!input.is_used || ++tried > kMostTried) continue;
    job["input"] = Json::list({controls.describe({2, input.name, {1, 0, 0}})});
    try {
      const Json held = jobs.run(job).result.at("survey").at("bodies");
      for (const std::string& path : candidates) {
        if (held.find(path) != nullptr && idle.find(path) != nullptr &&
            !(held.at(path) == idle.at(path)))
          moved.insert(path);
      }
    } catch (const Error&) {
      continue;  // It opens a menu, or quits.
    }
  }
  Paths outermost;
  for (const std::string& path : moved) {
    const auto holds_it = [&](const std::string& other) {
      return other == "." || path.starts_with(other + "/");
    };
    if (std::none_of(outermost.begin(), outermost.end(), holds_it)) outermost.push_back(path);
  }
  return outermost;
}

/// The likeliest; none if nothing in the scene is like a player.
Paths players_in(const Jobs& jobs) {
  Cast cast(jobs, 0);
  if (cast.readers.empty()) cast = Cast(jobs, 2 * jobs.physics_hz());
  if (cast.readers.size() == 1) return cast.readers;

  const Paths& candidates = cast.readers.empty() ? cast.all : cast.readers;
  Paths moved = candidates.empty() ? Paths{} : moved_by_input(jobs, cast, candidates);
  // A camera or a pet may follow the body that moves.
  const auto is_no_body = [&](const std::string& path) {
    return std::count(cast.bodies.begin(), cast.bodies.end(), path) == 0;
  };
  if (!std::all_of(moved.begin(), moved.end(), is_no_body)) std::erase_if(moved, is_no_body);
  return !moved.empty() ? moved : !cast.readers.empty() ? cast.readers : cast.bodies;
}

}  // namespace

std::string find_player(const Jobs& jobs) {
  const Place place = jobs.project().place_of_path(jobs.scene(), 0);
  Paths scenes = scenes_with_a_player(jobs.project());
  const bool should_have_one = std::erase(scenes, jobs.scene()) > 0 || scenes.empty();
  Paths players;
  try {
    players = players_in(jobs);
  } catch (const GameOver&) {
    // A splash screen or a menu may well move on, or pause.
    if (should_have_one) throw;
  }
  if (players.size() == 1) return players[0];
  // A companion may heed the same controls.
  Paths named = players;
  std::erase_if(named, [](const std::string& path) {
    return lower_case(path.substr(path.rfind('/') + 1)).find("player") == std::string::npos;
  });
  if (named.size() == 1) return named[0];
  if (!players.empty()) {
    fail(place, "which is the player? Name it with --node, or as the actor's `node`: {}",
         list_some(players));
  }
  if (scenes.empty())
    fail(place, "no input moves anything in this scene; name the player with --node");
  throw NoPlayer(
      fmt::format("{}: this scene has no player; name another with --scene or game.scene: {}",
                  place.text(), list_some(scenes)));
}

}  // namespace feelbench::godot
