#include "feelbench/scenario/machine_file.hpp"

#include <algorithm>
#include <tuple>

#include "feelbench/machine/diagram.hpp"
#include "feelbench/machine/lint.hpp"
#include "feelbench/machine/scxml/scxml.hpp"
#include "feelbench/scenario/parameters.hpp"
#include "feelbench/scenario/presets.hpp"

namespace feelbench {
namespace {

Chart declare_chart(const Json& machine) {
  // Parameters get their values in a scenario; 1 is within every range that a machine sets.
  SettingsContext context{.evaluate = [](const SourceText&) { return 1.0; }};
  Chart chart;
  Setting(machine, context).object([&](Fields& fields) {
    declare_machine_heading(fields);
    chart.declare(fields);
  });
  return chart;
}

}  // namespace

void declare_machine_heading(Fields& fields) {
  std::string unused;
  fields.key("$schema", "For editors.").text(unused);
  fields.key("description", "What the machine does.").text(unused);
  declare_parameters(fields, "Its parameters, which the scenario's override.");
  for (const std::string_view key : kMachineDefaults)
    fields.key(key, "The default for the actor's key of this name.");
  fields.key("clock",
             "Its game's `hz` and `dt`. A scenario with steady frames at that `hz` takes the `dt`, "
             "unless it gives its own.");
  fields.key("variants", "Keys for one kind of scenario: 2d, 3d, m, px, or a pair as '2d px'.");
}

Json load_machine(const SourceText& name_or_path, FileStore& files) {
  const std::string& name = name_or_path.text;
  const Place& place = name_or_path.place;
  std::vector<std::string> known;
  for (const Preset& preset : presets()) {
    if (preset.name == name) return Json::parse(preset.text, "preset " + name);
    known.emplace_back(preset.name);
  }
  const std::string extension = extension_of(name);
  if (extension != ".json" && extension != ".scxml" && extension != ".xml") {
    fail(place, "'{}' is neither a preset nor a .json, .scxml or .xml file{}", name,
         extension.empty() ? suggest(name, known) : "");
  }
  const std::string path = resolve_path(place.file ? *place.file : "", name);
  const std::string& text = files.text(path, place);
  return extension == ".json" ? Json::parse(text, path) : machine_from_scxml(text, path);
}

Chart read_chart(const Json& machine) {
  Chart chart = declare_chart(machine);
  chart.link_or_fail();
  return chart;
}

std::string format_machine(const Json& machine, std::string_view format) {
  // An unknown target can be saved, since a machine is often half made.
  Chart chart = declare_chart(machine);
  std::ignore = chart.link();
  if (format == "json") return machine.dump(true) + "\n";
  if (format == "scxml" || format == "xml") return machine_to_scxml(machine);
  if (format == "dot" || format == "gv") return draw_dot(chart);
  if (format == "mmd" || format == "mermaid") return draw_mermaid(chart);
  if (format == "md") return "```mermaid\n" + draw_mermaid(chart) + "```\n";
  fail({}, "a machine cannot be written as '.{}'; use .json, .scxml, .xml, .dot, .mmd or .md",
       format);
}

std::vector<MachineFinding> lint_machine(const Json& machine, std::vector<std::string> sent) {
  Chart chart = declare_chart(machine);
  std::vector<MachineFinding> findings = chart.link();
  if (const Json* table = machine.find("events"); table != nullptr && table->is_object()) {
    for (const Json::Member& member : table->members()) sent.push_back(member.key);
  }
  for (MachineFinding& finding : lint(chart, sent)) findings.push_back(std::move(finding));
  std::stable_sort(findings.begin(), findings.end(), [](const auto& a, const auto& b) {
    return std::tie(a.place.line, a.place.column) < std::tie(b.place.line, b.place.column);
  });
  return findings;
}

Json findings_to_json(const std::vector<MachineFinding>& findings) {
  Json list = Json::list();
  for (const MachineFinding& finding : findings) {
    list.push(Json::object({{"kind", finding.kind},
                            {"message", finding.message},
                            {"file", finding.place.file ? *finding.place.file : ""},
                            {"line", finding.place.line},
                            {"column", finding.place.column}}));
  }
  return list;
}

}  // namespace feelbench
