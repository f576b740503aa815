#include "feelbench/reach/solution.hpp"

#include <algorithm>
#include <filesystem>

#include "feelbench/script/tokens.hpp"

namespace feelbench::reach {
namespace {

/// An expression with no comment after it, so that it can stand in brackets.
std::string without_comment(const SourceText& expression) {
  const std::vector<script::Token> tokens = script::tokenize(expression);
  const script::Token& last = tokens.at(tokens.size() - 2);
  const std::size_t after = static_cast<std::size_t>(last.offset) + last.text.size();
  return expression.text.substr(0, expression.text.find('#', after));
}

/// A file is named by the value itself, or by its `file`.
void edit_path(Json* value, FunctionRef<void(Json&)> edit) {
  if (value != nullptr && value->is_object()) value = value->find("file");
  if (value != nullptr && value->is_text()) edit(*value);
}

}  // namespace

Json timeline_of(const Subject& subject, const Route& route) {
  Json timeline = Json::list();
  const Action* held = nullptr;
  std::int64_t frame = 0;
  for (const Stretch& stretch : route.empty() ? Route(1) : route) {
    const Action& action = subject.actions[stretch.action];
    Json& entry = timeline.push(Json::object({{"frame", frame}}));
    for (std::size_t i = 0; i < action.size(); ++i) {
      const Control& control = subject.controls[i];
      if (held == nullptr || (*held)[i] != action[i])
        entry[control.name] = control.written(action[i]);
    }
    held = &action;
    frame += stretch.frames;
  }
  return timeline;
}

void for_each_path(Json& scenario, FunctionRef<void(Json&)> edit) {
  edit_path(scenario["clock"].find("frame_times"), edit);
  if (Json* game = scenario.find("game")) edit_path(game->find("godot"), edit);
  if (Json* twin = scenario.find("twin")) edit_path(twin->find("project"), edit);
  if (Json* world = scenario.find("world")) {
    for (const std::string_view key : {"level", "grid"}) edit_path(world->find(key), edit);
  }
  for (const std::string_view section : {"actors", "links"}) {
    Json* things = scenario.find(section);
    if (things == nullptr || !things->is_object()) continue;
    for (Json::Member& thing : things->members()) {
      for (const std::string_view key : {"recording", "recorded_input", "script"})
        edit_path(thing.value.find(key), edit);
    }
  }
}

Json solution_scenario(const Subject& subject, const Route& route) {
  const std::string goal = without_comment(subject.goal->text);
  Json scenario = subject.document;
  for (const std::string_view key : {"reach", "$schema"}) scenario.erase(key);
  scenario["description"] =
      fmt::format("Input with which {} reaches: {}", subject.actor->name, goal);
  std::int64_t frames = 0;
  for (const Stretch& stretch : route) frames += stretch.frames;
  scenario["clock"]["frames"] = frames;
  Json& input = scenario["actors"][subject.actor->name]["input"];
  Json found = timeline_of(subject, route);
  for (Json& entry : found.items()) input.push(std::move(entry));
  scenario["expect"] = Json::list({fmt::format("final({})", goal)});
  scenario["golden"] = false;
  for_each_path(scenario, [](Json& path) {
    const std::string named = resolve_path(path.place.file ? *path.place.file : "", path.text());
    path = real_path(named);
  });
  return scenario;
}

}  // namespace feelbench::reach
