#include "feelbench/export/written_settings.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/export/units.hpp"
#include "feelbench/script/syntax.hpp"
#include "feelbench/world/grid.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

using KeyWords = std::vector<std::string_view>;

std::string_view without_index(std::string_view key) { return key.substr(0, key.find('[')); }

bool is_part_of_game(const KeyWords& keys, const Setting& setting, double value) {
  static const std::set<std::string_view> kGame{"cameras", "replicas", "items",
                                                "recipes", "nodes",    "stations"};
  static const std::set<std::string_view> kPlacing{"position", "cell",  "velocity", "facing",
                                                   "input",    "audit", "recording"};
  // Whatever an override changes has been tuned. Its place says so.
  const Place& place = setting.place();
  if (place.file && place.file->find(" (setting ") != std::string::npos) return keys.size() > 1;
  if (keys.size() < 3 || kPlacing.contains(without_index(keys[2]))) return false;
  // Most variables are only bookkeeping, which starts at zero or at a parameter.
  if (keys[2] == "vars") return setting.json()->is_number() && value != 0;
  if (keys[2] == "machine") return keys.size() > 3 && (keys[3] == "clips" || keys[3] == "shots");
  return keys[0] == "actors" || kGame.contains(keys[0]);
}

std::string name_of_setting(KeyWords keys) {
  if (keys[0] == "actors") {
    keys.erase(keys.begin(), keys.begin() + 2);
    if (keys[0] == "machine" || keys[0] == "vars") keys.erase(keys.begin());
  } else if (keys[0].ends_with('s')) {
    keys[0].remove_suffix(1);
  }
  std::string name;
  for (const std::string_view key : keys) {
    const std::string_view index = key.substr(without_index(key).size());
    const bool is_axis =
        key.data() == keys.back().data() && (index == "[0]" || index == "[1]" || index == "[2]");
    name += is_axis ? fmt::format("{}_{}", without_index(key), "xyz"[index[1] - '0'])
                    : std::string(key);
    name += '_';
  }
  std::erase(name, ']');
  std::ranges::replace_if(
      name,
      [](char c) {
        return !is_identifier(std::string{'_', c});
      },
      '_');
  name.pop_back();
  return name;
}

WrittenSetting describe_setting(const Setting& setting, double value, const Range& range) {
  WrittenSetting written{.path = setting.path(), .value = value, .place = setting.place()};
  const KeyWords keys = split(written.path, '.');
  written.name = name_of_setting(keys);
  if (keys[0] == "actors") written.actor = keys[1];
  written.unit = range.unit;
  written.length_power = length_power(range.unit).value_or(0);
  written.is_height = written.path.ends_with("[1]") && range.min < 0 &&
                      (written.length_power == 1 || range.unit.empty());
  written.exported = is_part_of_game(keys, setting, value);
  if (setting.json()->is_text()) written.formula = setting.json()->text();
  if (const std::size_t at = written.unit.find("length"); at != std::string::npos)
    written.unit.replace(at, std::string_view("length").size(), symbol_of(setting.context().unit));
  return written;
}

std::optional<Slot> find_variable(const WrittenSetting& setting, const Model& model) {
  const KeyWords keys = split(setting.path, '.');
  if (keys.size() != 4 || keys[0] != "actors" || keys[2] != "vars") return std::nullopt;
  const std::string_view name = without_index(keys[3]);
  const int part = name == keys[3] ? 0 : keys[3][name.size() + 1] - '0';
  const Channel* channel = model.layout.find(fmt::format("{}.{}", setting.actor, name));
  if (channel == nullptr) return std::nullopt;
  return channel->slot + static_cast<Slot>(part);
}

/// Settings are worked out before there is a state, so their names have no slots until now.
script::Node bind_parameters(script::Node node, const Model& model, std::string_view actor) {
  for (script::Node& child : node.children) child = bind_parameters(std::move(child), model, actor);
  if (node.kind != script::Node::Kind::name) return node;
  if (const Parameter* parameter = model.find_parameter(actor, node.text))
    node.value = script::Value::number(parameter->slot);
  return node;
}

}  // namespace

WrittenModel::WrittenModel(const Spec& spec) {
  std::set<std::string> seen;
  model = spec.compile([&](const Setting& setting, double value, const Range& range) {
    WrittenSetting written = describe_setting(setting, value, range);
    const bool matters = written.exported || !written.formula.empty();
    if (matters && seen.insert(written.path).second) settings.push_back(std::move(written));
  });

  const auto bind = [&](const std::string& formula, const Place& place, std::string_view actor) {
    return bind_parameters(script::parse_expression({formula, place}), *model, actor);
  };
  const Grid* grid = model->world ? model->world->grid() : nullptr;
  for (WrittenSetting& setting : settings) {
    setting.variable = find_variable(setting, *model);
    // A cell's number is no length, and nor is a count of cells that have a size of their own.
    if (setting.unit == "cells" ||
        (setting.unit.starts_with("cells") && grid != nullptr && grid->placement.cell_width != 1))
      setting.length_power = 0;
    if (!setting.formula.empty())
      formulas.push_back({bind(setting.formula, setting.place, setting.actor), nullptr, &setting});
  }
  for (const Parameter& parameter : model->parameters) {
    if (parameter.formula.empty()) continue;
    const KeyWords keys = split(parameter.name, '.');
    formulas.push_back(
        {bind(parameter.formula, parameter.place, keys.size() > 1 ? keys[0] : ""), &parameter});
  }
}

}  // namespace feelbench
