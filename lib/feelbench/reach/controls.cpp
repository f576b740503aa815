#include "feelbench/reach/controls.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/live_input.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/scenario/twin.hpp"

namespace feelbench::reach {
namespace {

/// Past this many combinations, only three controls are used at once.
constexpr std::size_t kComfortableActions = 100;
constexpr std::size_t kMostActions = 4096;

bool names(const std::vector<SourceText>& list, std::string_view name) {
  return std::any_of(list.begin(), list.end(), [&](const auto& item) { return item.text == name; });
}

/// Trying a button at -1 would find moves that no player has, so an axis must show that it is one.
bool is_axis(const InputChannel& input, const SlotUse& use, const Json* timeline) {
  constexpr std::array kAxisWords{"x",        "y",     "z",    "axis",  "horizontal",
                                  "vertical", "steer", "turn", "strafe"};
  if (timeline != nullptr) {
    for (const Json& entry : timeline->items()) {
      const Json* value = entry.find(input.name);
      if (value != nullptr && value->is_number() && value->number() < 0) return true;
    }
  }
  if (input.is_button) return false;
  const std::string name = lower_case(input.name);
  const std::vector<std::string_view> words = split(name, '_');
  return use.sign_matters || std::find_first_of(words.begin(), words.end(), kAxisWords.begin(),
                                                kAxisWords.end()) != words.end();
}

/// The eight ways that keys give, less those along an axis that nothing reads.
std::vector<Vec3> stick_values(bool reads_x, bool reads_y) {
  std::vector<Vec3> values;
  for (const double y : {0.0, 1.0, -1.0}) {
    for (const double x : {0.0, 1.0, -1.0}) {
      if ((x == 0 || reads_x) && (y == 0 || reads_y)) values.push_back({x, y});
    }
  }
  return values;
}

std::ptrdiff_t in_use(const Action& action) {
  return std::count_if(action.begin(), action.end(), [](Vec3 value) { return value != Vec3{}; });
}

}  // namespace

Json Control::written(Vec3 value) const {
  if (size == 2) return Json::list({value.x, value.y});
  return is_button ? Json(value.x != 0) : Json(value.x);
}

std::vector<Control> find_controls(const Model& model, const SlotUses& uses,
                                   const ReachSettings& settings, const Json* timeline) {
  const Actor& actor = *uses.actors[0];
  for (const auto* list : {&settings.inputs, &settings.axes}) {
    for (const SourceText& name : *list) find_input(model, actor.name, name.text);
  }
  std::vector<Control> controls;
  for (const InputChannel& input : actor.input->channels()) {
    const bool reads_x = uses[input.value].read();
    const bool reads_y = uses[input.value + 1].read();
    // Every camera reads the mouse, which seldom moves a body.
    const bool matters = input.read && (input.name != "mouse" || reads_x || reads_y) &&
                         !model.system<Twin>().is_spare(input.name);
    if (settings.inputs.empty() ? !matters : !names(settings.inputs, input.name)) continue;
    Control control{input.name, input.size};
    if (input.size == 2) {
      const bool reads_whole = reads_x == reads_y || actor.traits.on_grid;
      control.values = stick_values(reads_x || reads_whole, reads_y || reads_whole);
    } else if (names(settings.axes, input.name) || is_axis(input, uses[input.value], timeline)) {
      control.values = stick_values(true, false);
    } else {
      control.values = {{}, {1}};
      control.is_button = true;
    }
    controls.push_back(std::move(control));
  }
  std::sort(controls.begin(), controls.end(),
            [](const Control& a, const Control& b) { return a.name < b.name; });
  return controls;
}

std::vector<Chord> find_chords(const std::vector<Control>& controls,
                               const std::vector<Action>& actions) {
  const auto index_of = [&](const Action& action) {
    return static_cast<std::size_t>(std::find(actions.begin(), actions.end(), action) -
                                    actions.begin());
  };
  std::vector<Chord> chords;
  for (const Action& action : actions) {
    Action bare = action;
    for (std::size_t i = 0; i < controls.size(); ++i) {
      if (controls[i].is_button) bare[i] = {};
    }
    Chord& chord = chords.emplace_back(Chord{index_of(bare)});
    if (in_use(action) < in_use(bare) + 2) continue;
    for (std::size_t i = 0; i < controls.size(); ++i) {
      if (bare[i] == action[i]) continue;
      Action single = bare;
      single[i] = action[i];
      chord.singles.push_back(index_of(single));
    }
  }
  return chords;
}

std::vector<Lever> find_levers(const std::vector<Control>& controls,
                               const std::vector<Action>& actions) {
  std::vector<Lever> levers;
  for (std::size_t control = 0; control < controls.size(); ++control) {
    for (int axis = 0; axis < controls[control].size; ++axis) {
      std::map<std::vector<double>, std::vector<std::uint32_t>> alike;
      for (std::uint32_t index = 0; index < actions.size(); ++index) {
        Action action = actions[index];
        action[control][axis] = 0;
        std::vector<double> rest;
        for (const Vec3 value : action) rest.insert(rest.end(), {value.x, value.y});
        alike[rest].push_back(index);
      }
      Lever& lever = levers.emplace_back(Lever{control, axis});
      lever.others.resize(actions.size());
      for (const auto& [rest, group] : alike) {
        for (const std::uint32_t index : group) std::erase(lever.others[index] = group, index);
      }
    }
  }
  return levers;
}

std::vector<Action> combine(const std::vector<Control>& controls) {
  std::size_t all = 1;
  for (const Control& control : controls) all = std::min(all * control.values.size(), kMostActions);
  const std::ptrdiff_t most_in_use = all > kComfortableActions ? 3 : std::ssize(controls);
  std::vector<Action> actions(1);
  for (const Control& control : controls) {
    std::vector<Action> longer;
    for (const Vec3 value : control.values) {
      for (Action action : actions) {
        action.push_back(value);
        if (in_use(action) <= most_in_use) longer.push_back(std::move(action));
      }
    }
    if (longer.size() > kMostActions) {
      fail({}, "the inputs combine past the limit of {} ways; name those that matter as `inputs`",
           kMostActions);
    }
    actions = std::move(longer);
  }
  std::stable_sort(actions.begin(), actions.end(),
                   [](const Action& a, const Action& b) { return in_use(a) < in_use(b); });
  return actions;
}

}  // namespace feelbench::reach
