#include "feelbench/scenario/game_settings.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "feelbench/base/files.hpp"
#include "feelbench/base/platform.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {
namespace {

std::atomic<const GameBinder*> installed_game_binder = nullptr;

void declare_game(Setting& setting, GameSettings& game) {
  setting.object([&](Fields& fields) {
    Setting godot = fields.key("godot", "The folder of a Godot 4 project.");
    godot.file(game.godot);
    Setting unity = fields.key("unity", "The folder of a Unity project.");
    unity.file(game.unity);
    setting.check(!setting.given() || godot.given() != unity.given(),
                  "needs either `godot` or `unity`: the folder of the project");
    fields
        .key("scene", "The scene to play, or a Unity prefab; the project's main scene by default.")
        .text(game.scene);
    fields.key("alone", "Takes away every character body and rigid body but the player.")
        .flag(game.alone);
    fields
        .key("arena", "Puts the boxes of `world.solids` in the place of the level and its bodies.")
        .flag(game.arena);
    fields
        .key("timeout",
             "A frame that takes longer counts as a hang. Loading gets three times this.")
        .number(game.timeout, positive("s"));
  });
}

}  // namespace

GameSettings GameSettings::read(const Json& document) {
  GameSettings game;
  SettingsContext context;
  Setting setting(document.at("game"), context, "game");
  declare_game(setting, game);
  game.actor = game_actor_of(document);
  const Json* actors = find_given(document, "actors");
  const Json* actor = actors == nullptr ? nullptr : find_given(*actors, game.actor);
  if (const Json* node = actor == nullptr ? nullptr : find_given(*actor, "node"))
    game.node = node->source();
  return game;
}

std::string game_actor_of(const Json& document) {
  const Json* actors = find_given(document, "actors");
  if (actors == nullptr) return "hero";
  std::vector<const Json::Member*> named;
  std::vector<const Json::Member*> plain;
  for (const Json::Member& actor : actors->members()) {
    const auto has = [&](std::string_view key) {
      const Json* value = find_given(actor.value, key);
      return value != nullptr && !(*value == Json::object());
    };
    if (has("node")) named.push_back(&actor);
    if (!actor.value.is_null() && !has("machine") && !has("mover") && !has("recording"))
      plain.push_back(&actor);
  }
  if (named.size() > 1) {
    fail(named[1]->place, "a game plays one actor, but both '{}' and '{}' have a `node`",
         named[0]->key, named[1]->key);
  }
  return !named.empty() ? named[0]->key : plain.size() == 1 ? plain[0]->key : "hero";
}

void GameKeys::declare_actor(const std::string& /*name*/, Fields& actor) {
  SourceText path;
  Setting node = actor.key(
      "node", "With `game`, the player's path from the scene's root; found by itself if obvious.");
  node.text(path);
  if (node.json() != nullptr) first_node_ = node.place();
}

void GameKeys::declare(Fields& scenario) {
  GameSettings unused;
  Setting game = scenario.key("game", "A real game, whose own code is run to move one actor.");
  declare_game(game, unused);
  if (first_node_ && !game.given()) fail(*first_node_, "`node` needs a `game` to find it in");
}

void set_game_binder(const GameBinder& binder) { installed_game_binder = &binder; }

const GameBinder* game_binder_for(const Json& document, const FileStore& files) {
  const Json* game = find_given(document, "game");
  if (game == nullptr) return nullptr;
  const GameBinder* binder = installed_game_binder;
  if (binder == nullptr || !files.reads_disk())
    fail(game->place, "a game runs its own code, and is never started from here");
  return binder;
}

bool is_unity_file(std::string_view name) {
  constexpr auto kEndings = std::to_array<std::string_view>(
      {".cs", ".meta", ".unity", ".prefab", ".asset", ".inputactions", ".physicmaterial",
       ".physicsmaterial", ".physicsmaterial2d", ".controller", ".anim"});
  return std::ranges::count(kEndings, extension_of(name)) > 0;
}

bool is_unity_project(const std::string& folder) {
  namespace fs = std::filesystem;
  constexpr int kDeepestScene = 2;
  const fs::path top = platform::to_path(folder);
  std::error_code absent;
  if (fs::is_directory(top / "Assets", absent)) return true;
  // A folder that only holds a project is none, and neither is a part of one.
  if (fs::exists(top / ".." / "ProjectSettings", absent)) return false;
  bool has_scene = false;
  for (fs::recursive_directory_iterator at(top, absent), end; !absent && at != end;
       at.increment(absent)) {
    const std::string name = platform::to_text(at->path().filename());
    if (name == "Assets") return false;
    if (at.depth() == kDeepestScene || name.starts_with('.')) at.disable_recursion_pending();
    has_scene = has_scene || name.ends_with(".unity") || name.ends_with(".prefab");
  }
  return has_scene;
}

std::optional<Json> scenario_for_project(const std::string& path) {
  std::filesystem::path file = platform::to_path(path);
  std::string engine = "godot";
  if (std::error_code absent; !std::filesystem::is_directory(file, absent)) {
    if (file.filename() != "project.godot") return std::nullopt;
  } else if (std::filesystem::exists(file / "project.godot", absent)) {
    file /= "project.godot";
  } else if (is_unity_project(path)) {
    engine = "unity";
    file /= "Assets";
  } else {
    fail({}, "{} is a folder, but no game's: it has no project.godot, and no folder Assets", path);
  }
  Json document = Json::object({{"game", Json::object({{engine, "."}})},
                                {"clock", Json::object({{"seconds", 2}})},
                                {"actors", Json::object({{"hero", Json::object()}})}});
  set_places(document, Place::in(platform::to_text(file)));
  return document;
}

}  // namespace feelbench
