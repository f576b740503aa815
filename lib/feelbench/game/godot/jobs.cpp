#include "feelbench/game/godot/jobs.hpp"

#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/game/game.hpp"
#include "feelbench/game/godot/scene_search.hpp"
#include "feelbench/game/names.hpp"

namespace feelbench::godot {
namespace {

/// A game may make its player some time after its start.
constexpr int kSecondsToAppear = 5;

std::string find_scene(const Project& project, const SourceText& written) {
  const bool is_main = written.text.empty();
  const std::string name =
      is_main ? project.setting("application", "run/main_scene") : written.text;
  std::string file = project.file_of(name);
  if (file.empty() && !name.empty() && name.find("://") == std::string::npos) {
    // A shell completes it from the present folder.
    std::error_code absent;
    file = project.file_of(platform::to_text(
        std::filesystem::relative(platform::to_path(name), project.mirror().source(), absent)));
  }
  if (!file.empty()) return "res://" + file;
  std::vector<std::string> scenes;
  for (const auto& [known, hash] : project.mirror().hashes()) {
    if (known.ends_with(".tscn") || known.ends_with(".scn")) scenes.push_back("res://" + known);
  }
  if (name.empty()) {
    const std::vector<std::string> playable = scenes_with_a_player(project);
    fail(project.place("project.godot"),
         "the project has no main scene; name one with --scene or game.scene: {}",
         list_some(playable.empty() ? scenes : playable));
  }
  fail(is_main ? project.place("project.godot") : written.place, "the project has no scene '{}'{}",
       name, suggest(name, scenes));
}

}  // namespace

Jobs::Jobs(std::shared_ptr<const Project> project, const GameSettings& settings)
    : project_(std::move(project)),
      settings_(settings),
      scene_(find_scene(*project_, settings.scene)),
      physics_hz_(static_cast<int>(
          parse_number(project_->setting("physics", "common/physics_ticks_per_second"))
              .value_or(60))) {}

Json Jobs::survey(const std::string& node, std::int64_t frames) const {
  return Json::object({{"scene", scene_},
                       {"node", node},
                       {"survey", true},
                       {"frames", frames},
                       {"wait", node.empty() ? 0 : kSecondsToAppear * physics_hz_},
                       {"hz", physics_hz_},
                       {"physics_hz", physics_hz_},
                       {"seed", 0},
                       {"alone", settings_.alone},
                       {"slides", true},
                       {"input", Json::list()},
                       {"watches", Json::list()},
                       {"checks", Json::list()},
                       {"settings", Json::object()}});
}

DriverAnswer Jobs::run(const Json& job, FileEdits edits) const {
  DriverAnswer answer = run_job(project_, job, std::move(edits), settings_.timeout);
  try {
    const Json* may_end = job.find("may_end");
    const bool has_rows = may_end != nullptr && may_end->flag() && !answer.rows.empty();
    if (!answer.result.at("lost").members().empty() && !has_rows) fail_as_lost(job, answer.result);
  } catch (const Error& error) {
    throw GameOver(error.what());
  }
  return answer;
}

void Jobs::fail_as_lost(const Json& job, const Json& result) const {
  const Json& lost = result.at("lost");
  const std::string& cause = lost.at("cause").text();
  const Json& noted = lost.at("place");
  const Place place =
      noted.is_null()
          ? project_->place_of_path(scene_, 0)
          : project_->place(noted.items()[0].text(), static_cast<int>(noted.items()[1].integer()));
  if (cause == "scene") fail(place, "Godot cannot load this as a scene");
  if (cause == "node") {
    const std::string& node = job.at("node").text();
    fail(settings_.node.place, "{} has no 2D or 3D node '{}'{}", scene_, node,
         suggest(node, likely_players(result.at("survey"))));
  }
  const std::string_view deed = cause == "freed"     ? "frees the player"
                                : cause == "removed" ? "takes the player out of the scene"
                                : cause == "paused"  ? "pauses"
                                : cause == "quit"    ? "quits"
                                                     : "changes or reloads its scene";
  const std::int64_t frame = lost.at("frame").integer();
  if (frame <= 1) fail(place, "the game {} as it starts, so there is nothing to measure", deed);
  fail(place, "the game {} in frame {} ({:.3g} s); end the run before that, or give it other input",
       deed, frame, static_cast<double>(frame) / job.at("hz").number());
}

std::vector<std::string> likely_players(const Json& survey) {
  std::vector<std::string> bodies;
  std::vector<std::string> others;
  for (const Json::Member& node : survey.at("bodies").members())
    (node.value.at("is_body").flag() ? bodies : others).push_back(node.key);
  return bodies.empty() ? others : bodies;
}

}  // namespace feelbench::godot
