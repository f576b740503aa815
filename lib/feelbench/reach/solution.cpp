#include "feelbench/reach/solution.hpp"

#include <algorithm>
#include <filesystem>

#include "feelbench/kernel/step.hpp"
#include "feelbench/script/tokens.hpp"

namespace feelbench::reach {
namespace {

constexpr std::int64_t kFramesForTidying = 2'000'000;

std::vector<Stretch> joined(const std::vector<Stretch>& route) {
  std::vector<Stretch> whole;
  for (const Stretch& stretch : route) {
    if (stretch.frames == 0) continue;
    if (whole.empty() || whole.back().action != stretch.action)
      whole.push_back({stretch.action, 0});
    whole.back().frames += stretch.frames;
  }
  return whole;
}

/// Plays the stretches from `first` on, and cuts the route where the goal holds, if it comes to.
bool arrives(const Subject& subject, State state, std::vector<Stretch>& route, std::size_t first,
             std::int64_t& frames) {
  for (std::size_t i = first; i < route.size(); ++i) {
    if (route[i].frames > 0) subject.hold(route[i].action, state);
    for (std::uint32_t played = 1; played <= route[i].frames; ++played, ++frames) {
      step(subject.model(), state);
      if (!subject.arrives(state)) {
        if (subject.ends_route(state)) return false;
        continue;
      }
      route[i].frames = played;
      route.resize(i + 1);
      return true;
    }
  }
  return false;
}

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

std::vector<Stretch> tidy(const Subject& subject, std::vector<Stretch> route) {
  route = joined(route);
  State state = subject.setup.start;
  std::int64_t frames = 0;
  for (std::size_t i = 0; i < route.size() && frames < kFramesForTidying; ++i) {
    // Without this stretch, or with a neighbour's action in its place.
    std::vector<Stretch> simpler{{route[i].action, 0}};
    if (i > 0) simpler.push_back({route[i - 1].action, route[i].frames});
    if (i + 1 < route.size()) simpler.push_back({route[i + 1].action, route[i].frames});
    for (const Stretch& stretch : simpler) {
      std::vector<Stretch> tried = route;
      tried[i] = stretch;
      if (!arrives(subject, state, tried, i, frames)) continue;
      route = std::move(tried);
      break;
    }
    subject.play(route[i], state);
  }
  return joined(route);
}

Json timeline_of(const Subject& subject, const std::vector<Stretch>& route) {
  Json timeline = Json::list();
  const Action* held = nullptr;
  std::int64_t frame = 0;
  for (const Stretch& stretch : route.empty() ? std::vector<Stretch>(1) : route) {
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
  if (Json* world = scenario.find("world")) {
    for (const std::string_view key : {"level", "grid"}) edit_path(world->find(key), edit);
  }
  for (const std::string_view section : {"actors", "links"}) {
    Json* things = scenario.find(section);
    if (things == nullptr || !things->is_object()) continue;
    for (Json::Member& thing : things->members()) {
      for (const std::string_view key : {"recording", "recorded_input"})
        edit_path(thing.value.find(key), edit);
    }
  }
}

Json solution_scenario(const Subject& subject, const std::vector<Stretch>& route) {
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
