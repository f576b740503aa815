#include "feelbench/scenario/starter.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"
#include "feelbench/scenario/presets.hpp"
#include "feelbench/scenario/variants.hpp"

namespace feelbench {
namespace {

std::string_view preset_text(const std::vector<Preset>& table, std::string_view name) {
  std::vector<std::string> known;
  for (const Preset& preset : table) {
    if (preset.name == name) return preset.text;
    known.emplace_back(preset.name);
  }
  fail({}, "'{}' is not one of the presets {}{}", name, join(known, ", "), suggest(name, known));
}

/// Each of the preset's parameters on a line, under what it means.
std::string commented_parameters(const Json& parameters, const Json& chosen) {
  std::vector<std::string> entries;
  for (const auto& [name, parameter, place] : parameters.members()) {
    const Json* unit = parameter.find("unit");
    const Json* value = chosen.find(name);
    entries.push_back(fmt::format("    // {} ({} to {}{})\n    \"{}\": {}",
                                  parameter.at("description").text(), parameter.at("min").dump(),
                                  parameter.at("max").dump(),
                                  unit != nullptr ? " " + unit->text() : "", name,
                                  (value != nullptr ? *value : parameter.at("value")).dump()));
  }
  return "{\n" + join(entries, ",\n") + "\n  }";
}

std::string indented_machine(std::string_view machine) {
  std::vector<std::string> lines;
  for (const std::string_view line : split_lines(trim(machine))) lines.emplace_back(line);
  return join(lines, "\n      ");
}

}  // namespace

// The scenario's text is edited in place, which keeps its comments.
std::string starter_scenario(std::string_view preset, bool expand) {
  const std::string name(preset);
  const std::string_view machine_text = preset_text(presets(), name);
  std::string text(preset_text(preset_scenarios(), name));
  const Json scenario = Json::parse(text, name);
  Json machine = Json::parse(machine_text, name);
  apply_variants(machine, scenario);

  // From the back, so that the places of earlier values hold. `trace` only thins the golden file.
  const auto replace = [&](const Json& value, const std::string& with) {
    text.replace(value.begin, value.end - value.begin, with);
  };
  const std::uint32_t expect_end = scenario.at("expect").end;
  text.erase(expect_end, scenario.at("trace").end - expect_end);
  if (expand)
    replace(scenario.at("actors").at("hero").at("machine"), indented_machine(machine_text));
  replace(scenario.at("params"), commented_parameters(machine.at("params"), scenario.at("params")));
  return text;
}

}  // namespace feelbench
