#include <memory>

#include "command.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/scenario/machine_file.hpp"
#include "feelbench/scenario/machine_trial.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

struct MachineArguments {
  std::string file;
  std::string actor;
  std::optional<std::string> events;
  bool lint = false;
  std::string out;
  bool force = false;
  bool json = false;
};

std::vector<std::string> event_list(std::string_view text) {
  std::vector<std::string> events;
  for (const std::string_view name : split(text, ',')) {
    if (!trim(name).empty()) events.emplace_back(trim(name));
  }
  return events;
}

void show_trial(const MachineTrial& trial, const std::vector<std::string>& events, Json* result) {
  if (!trial.assumed.empty()) {
    warn(
        fmt::format("taken to be 0, as the machine does not define them: {}; name its scenario "
                    "in place of the machine to use their real values",
                    join(trial.assumed, ", ")));
  }
  std::vector<std::vector<std::string>> table = {{"event", "state", "handled"}};
  for (std::size_t i = 0; i < trial.rows.size(); ++i) {
    const MachineTrial::Row& row = trial.rows[i];
    table.push_back({i == 0 ? "(start)" : events[i - 1], join(row.configuration, " "), row.events});
    if (result == nullptr) continue;
    Json& configuration = (*result)["configurations"].push(Json::list());
    for (const std::string& id : row.configuration) configuration.push(id);
    (*result)["events"].push(row.events);
  }
  if (result == nullptr) print_table(table);
}

void show_findings(const std::vector<MachineFinding>& findings, Json* result) {
  if (result != nullptr) {
    (*result)["findings"] = findings_to_json(findings);
    return;
  }
  for (const MachineFinding& finding : findings) {
    print(fmt::format("{}: {} [{}]\n", finding.place.text(), finding.message, finding.kind));
  }
  if (findings.empty()) print("no findings\n");
}

int run_machine(const MachineArguments& arguments) {
  const HostedMachine hosted = HostedMachine::load(arguments.file, arguments.actor);
  check_may_replace(arguments.out, arguments.force, hosted.files.get(), Output::machine);
  const std::vector<std::string> events = event_list(arguments.events.value_or(""));
  Json document = Json::object();
  Json* result = arguments.json ? &document : nullptr;
  if (arguments.events || (!arguments.lint && arguments.out.empty())) {
    show_trial(try_machine(hosted, events), events, result);
  }
  std::vector<MachineFinding> findings;
  if (arguments.lint) {
    std::vector<std::string> sent = hosted.sent_events();
    sent.insert(sent.end(), events.begin(), events.end());
    findings = lint_machine(hosted.machine, sent);
    show_findings(findings, result);
  }
  if (!arguments.out.empty()) {
    const std::string extension = extension_of(arguments.out);
    write_text(arguments.out,
               format_machine(hosted.machine, extension.empty() ? "" : extension.substr(1)));
    document["out"] = arguments.out;
  }
  if (arguments.json) print_json(document);
  return findings.empty() ? kSuccess : kFailure;
}

}  // namespace

void add_machine_command(CLI::App& program) {
  const auto arguments = std::make_shared<MachineArguments>();
  CLI::App& command = add_command(
      program, "machine", "Send events to a state machine, lint it, convert it or draw it.",
      "feelbench machine fighter --events jump.pressed --lint --out fighter.dot",
      [arguments] { return run_machine(*arguments); });
  command
      .add_option("file", arguments->file, "A preset, a .json or .scxml machine, or a scenario.")
      ->required();
  command.add_option("--actor", arguments->actor, "Whose machine, if a scenario has several.");
  command.add_option("--events", arguments->events, "Events to send, parted by commas.");
  command.add_flag("--lint", arguments->lint,
                   "List suspect states and transitions; status 1 if any.");
  command.add_option("--out", arguments->out,
                     "Write it as .json, .scxml, .dot, or Mermaid .mmd or .md.");
  add_json_flag(command, arguments->json);
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
