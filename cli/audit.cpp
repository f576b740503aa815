#include "feelbench/audit/audit.hpp"

#include <memory>

#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"
#include "output.hpp"
#include "scenario_options.hpp"

namespace feelbench::cli {
namespace {

/// `rank` is "advice ", "accepted " or, for a failure, empty.
void print_finding(const Finding& finding, std::string_view rank) {
  std::string heading = paint(fmt::format("{}{}", rank, name_of(finding.kind)),
                              rank.empty() ? Colour::bad : Colour::faint);
  if (!finding.variation.starts_with("in a trial"))
    heading += fmt::format(", from frame {} ({:.3g} s)", finding.frame, to_seconds(finding.time));
  if (!finding.variation.empty()) heading += ", " + finding.variation;
  print(fmt::format("\n{}\n  {}.\n", heading, finding.symptom));
  if (rank == "accepted ") {
    if (!finding.reason.empty()) print(fmt::format("  {}\n", finding.reason));
    return;
  }
  const std::string line = finding.where();
  print(fmt::format("  {}{}\n", line.empty() ? "" : line + ": ", finding.fix));
}

int audit_scenario(const ScenarioArguments& arguments) {
  const AuditReport report = audit(arguments.load().spec);
  for (const std::string& note : report.notes) warn(note);
  if (arguments.json) {
    print_json(report.to_json());
  } else {
    std::vector<std::string> runs = report.variations;
    runs.insert(runs.begin(), "as written");
    const std::size_t count = report.findings.size();
    print(fmt::format("{}: {}\nrun {}\n", arguments.scenario,
                      count == 0 ? paint("no findings", Colour::good) : counted(count, "finding"),
                      join(runs, ", ")));
    for (const Finding& finding : report.findings) print_finding(finding, "");
    for (const Finding& finding : report.advice) print_finding(finding, "advice ");
    for (const Finding& finding : report.accepted) print_finding(finding, "accepted ");
  }
  return report.findings.empty() ? kSuccess : kFailure;
}

}  // namespace

void add_audit_command(CLI::App& program) {
  const auto arguments = std::make_shared<ScenarioArguments>();
  arguments->add_to(add_command(
      program, "audit", "Name what is wrong with the feel, and what to change.",
      "feelbench audit scenarios/jump.json", [arguments] { return audit_scenario(*arguments); }));
}

}  // namespace feelbench::cli
