#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/files.hpp"
#include "feelbench/machine/chart.hpp"
#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// The keys of an actor for which its machine may hold the default.
inline constexpr std::array<std::string_view, 6> kMachineDefaults{"audit", "body",    "events",
                                                                  "mover", "shaping", "vars"};

/// Every key of a machine's document that is no part of its chart.
void declare_machine_heading(Fields& fields);

/// The JSON document of a preset, or of a .json, .scxml or .xml file, whose path is relative to the
/// file that names it.
Json load_machine(const SourceText& name_or_path, FileStore& files);

/// A document's structure, checked and linked. No script is compiled, so it needs no scenario.
Chart read_chart(const Json& machine);

/// A machine as the text of a file. `format` is an extension without its dot: json, scxml or xml,
/// dot or gv, mmd or mermaid, or md for Mermaid in Markdown.
std::string format_machine(const Json& machine, std::string_view format);

/// Mistakes that leave a machine loadable, and unknown targets, in file order. `sent` names events
/// that will come from outside it.
std::vector<MachineFinding> lint_machine(const Json& machine, std::vector<std::string> sent = {});
/// A list of {kind, message, file, line, column}.
Json findings_to_json(const std::vector<MachineFinding>& findings);

}  // namespace feelbench
