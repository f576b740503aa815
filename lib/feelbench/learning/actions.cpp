#include "feelbench/learning/actions.hpp"

#include <algorithm>
#include <array>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/timeline.hpp"
#include "feelbench/script/references.hpp"

namespace feelbench::learning {
namespace {

/// How scripts use one part of an input.
struct InputUse {
  bool named = false;
  bool only_tested = true;
};

InputUse use_of(const Model& model, Slot slot) {
  InputUse use;
  for (const auto& script : model.scripts) {
    script::for_each_reference(script->statements, [&](const script::Reference& reference) {
      const script::Value& value = reference.node.value;
      if (reference.kind != "value" ||
          std::count(value.slots.begin(), value.slots.begin() + value.size, slot) == 0)
        return;
      use.named = true;
      use.only_tested = use.only_tested && reference.tested;
    });
  }
  return use;
}

/// As Godot's actions do, such an input has a strength, and another has the opposite direction.
bool names_a_direction(std::string_view name) {
  constexpr std::array kWays{"left", "right", "up", "down", "forward", "back", "backward"};
  const std::string lower = lower_case(name);
  return std::ranges::any_of(kWays, [&](const char* way) { return lower.ends_with(way); });
}

Action make_action(const Model& model, const Actor& actor, const InputChannel& input, int axis) {
  if (input.size == 2)
    return {fmt::format("{}.{}", input.name, "xy"[axis]), input.name, axis, false, {0, 1, -1}};
  const bool goes_negative = std::ranges::any_of(
      actor.input->timeline().changes(),
      [&](const Timeline::Change& change) { return change.input == &input && change.value.x < 0; });
  const bool only_tested = use_of(model, input.value).only_tested;
  Action action{input.name, input.name, 0, false, {0, 1}};
  if (goes_negative || !(input.is_button || only_tested || names_a_direction(input.name))) {
    action.values.push_back(-1);
  } else {
    action.is_button = only_tested;
  }
  return action;
}

std::vector<Action> usual_actions(const Model& model, const Actor& actor) {
  const bool aims = std::ranges::any_of(model.scripts, [](const auto& script) {
    bool found = false;
    script::for_each_reference(script->statements, [&](const script::Reference& reference) {
      found = found || reference.node.text == "aim" ||
              (reference.kind == "value" && reference.node.text.find("mouse") != std::string::npos);
    });
    return found;
  });
  std::vector<Action> actions;
  for (const InputChannel& input : actor.input->channels()) {
    // Every camera reads the mouse, whether or not anything depends on it.
    if (!input.read || (input.name == "mouse" && !aims)) continue;
    for (int axis = 0; axis < input.size; ++axis) {
      if (input.read_whole || use_of(model, input.value + static_cast<Slot>(axis)).named)
        actions.push_back(make_action(model, actor, input, axis));
    }
  }
  std::ranges::sort(actions, {}, &Action::name);
  return actions;
}

}  // namespace

double Action::value_of(double choice, bool continuous) const {
  if (!continuous) {
    const bool listed = choice >= 0 && choice < static_cast<double>(values.size());
    if (listed && static_cast<double>(static_cast<std::size_t>(choice)) == choice)
      return values[static_cast<std::size_t>(choice)];
    fail({}, "the action for '{}' must be a whole number from 0 to {}, but is {}", name,
         values.size() - 1, choice);
  }
  if (std::isnan(choice)) fail({}, "the action for '{}' is not a number", name);
  if (is_button) return choice > 0 ? 1 : 0;
  const auto [least, most] = std::ranges::minmax(values);
  const double share = clamp(choice, -1, 1);
  if (least > 0 || most < 0) return lerp(least, most, (share + 1) / 2);
  return share >= 0 ? share * most : -share * least;
}

std::vector<Action> choose_actions(const Model& model, const Actor& actor,
                                   const std::vector<ActionRequest>& requests) {
  std::vector<Action> actions =
      requests.empty() ? usual_actions(model, actor) : std::vector<Action>{};
  for (const auto& [name, values] : requests) {
    const std::size_t dot = name.text.find('.');
    const InputChannel& input = find_input(model, actor.name, name.text.substr(0, dot));
    const std::size_t before = actions.size();
    for (int axis = 0; axis < input.size; ++axis) {
      Action action = make_action(model, actor, input, axis);
      if (dot != std::string::npos && action.name != name.text) continue;
      if (std::ranges::count(actions, action.name, &Action::name) > 0)
        fail(name.place, "'{}' is named twice", action.name);
      if (!values.empty()) action = {action.name, action.input, axis, false, values};
      actions.push_back(std::move(action));
    }
    if (actions.size() == before)
      fail(name.place, "the input '{}' has no part '{}'", input.name, name.text.substr(dot + 1));
  }
  if (actions.empty())
    fail(actor.place, "'{}' reads no input, so an agent would have nothing to do", actor.name);
  return actions;
}

}  // namespace feelbench::learning
