#include "feelbench/audit/audit.hpp"

#include <memory>

#include "feelbench/base/plural.hpp"
#include "feelbench/base/text.hpp"
#include "output.hpp"
#include "scenario_options.hpp"

namespace feelbench::cli {
namespace {

void print_finding(const Finding& finding, bool accepted) {
  const std::string heading =
      fmt::format("{}{}", accepted ? "accepted " : "", name_of(finding.kind));
  print(fmt::format("\n{}, from frame {} ({:.3g} s){}{}\n  {}.\n",
                    paint(heading, accepted ? Colour::faint : Colour::bad), finding.frame,
                    to_seconds(finding.time), finding.variation.empty() ? "" : ", ",
                    finding.variation, finding.symptom));
  const std::string& closing = accepted ? finding.reason : finding.fix;
  if (!closing.empty()) print(fmt::format("  {}\n", closing));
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
    for (const Finding& finding : report.findings) print_finding(finding, false);
    for (const Finding& finding : report.accepted) print_finding(finding, true);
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
