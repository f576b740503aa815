#include "feelbench/reach/confirmation.hpp"

#include "feelbench/base/plural.hpp"
#include "feelbench/game/twins.hpp"
#include "feelbench/scenario/game_settings.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench::reach {
namespace {

constexpr std::size_t kMostReplays = 8;

Json engine_report(const Spec& spec) {
  return Json::object({{"replays", Json::list()},
                       {"is_alone", GameSettings::read(spec.document()).alone},
                       {"untranslated", twin_of(spec).document().at("twin").at("untranslated")}});
}

/// Whether the goal's own condition holds at the end of the game's run. One that asks about the
/// level cannot be put to a game.
bool holds_in_game(const Spec& spec, const Json& scenario) try {
  return run(Spec::from_json(scenario, spec.name(), spec.files()).bind()).passed();
} catch (const Error&) {
  return false;
}

}  // namespace

void confirm_goal(const Spec& spec, ReachAnswer& answer) {
  if (find_given(spec.document(), "game") == nullptr) return;
  Json& engine = answer.report["engine"] = engine_report(spec);
  if (answer.solution.is_null()) return;
  const Json timeline = answer.report.at("input");
  const std::int64_t frames = answer.report.at("frames").integer();
  Json& replay = engine["replays"].push(replay_in_game(spec, timeline, frames));
  Json solution = game_scenario_with(spec, timeline, frames);
  for (const std::string_view key : {"description", "expect", "golden"})
    solution[key] = answer.solution.at(key);
  const bool holds = holds_in_game(spec, solution);
  if (!holds) solution.erase("expect");
  const bool is_confirmed = holds || replay.at("agree").flag();
  replay["confirmed"] = is_confirmed;
  answer.report["reached"] = is_confirmed;
  answer.report["input"] = solution.at("actors").at(game_actor_of(solution)).at("input");
  answer.solution = is_confirmed ? std::move(solution) : Json();
}

void confirm_map(const Spec& spec, Json& report) {
  if (find_given(spec.document(), "game") == nullptr) return;
  Json engine = engine_report(spec);
  if (const Json* lost = report.find("lost")) {
    for (const Json& ledge : lost->items()) {
      if (engine["replays"].items().size() == kMostReplays) break;
      Json& replay = engine["replays"].push(
          replay_in_game(spec, ledge.at("route"), ledge.at("frame").integer()));
      replay["confirmed"] = replay.at("agree").flag();
    }
  }
  report["engine"] = std::move(engine);
}

void describe_confirmation(std::vector<std::string>& lines, const Json& report) {
  const Json* engine = report.find("engine");
  if (engine == nullptr) return;
  lines.push_back(
      fmt::format("This was searched on the game's twin{}.",
                  engine->at("is_alone").flag() ? "" : ", which has no other moving bodies"));
  if (const std::int64_t count = engine->at("untranslated").integer(); count > 0) {
    lines.push_back(
        fmt::format("Routes end at {} that could not be translated; `import` lists them.",
                    counted(count, "part")));
  }
  std::size_t confirmed = 0;
  for (const Json& replay : engine->at("replays").items()) {
    if (replay.at("confirmed").flag()) {
      ++confirmed;
    } else if (const Json* error = replay.find("error")) {
      lines.push_back("In the engine, a route fails: " + error->text());
    } else {
      lines.push_back(fmt::format(
          "In the engine, a route parts from the twin's in frame {}, and ends {:.3g} from it.",
          replay.at("frame").integer(), replay.at("at_end").number()));
    }
  }
  if (confirmed > 0)
    lines.push_back(fmt::format("The engine confirms {}.", counted(confirmed, "route")));
}

}  // namespace feelbench::reach
