#include <map>
#include <memory>

#include "command.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/check/check.hpp"
#include "feelbench/reach/reach.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

using CheckStatus = CheckResult::Status;
using StatusCounts = std::map<CheckStatus, int>;

struct CheckArguments {
  std::vector<std::string> paths;
  CheckOptions options;
  std::optional<std::string> junit;
  bool force = false;
  bool json = false;
};

void print_check(const CheckResult& result) {
  const bool skipped = result.status == CheckStatus::skipped;
  const Colour colour = skipped ? Colour::faint : result.lines.empty() ? Colour::good : Colour::bad;
  print(fmt::format("{} {}{}\n", paint(fmt::format("{:<8}", result.status_name()), colour),
                    result.path, skipped ? fmt::format(" ({})", result.lines[0]) : ""));
  if (result.status != CheckStatus::failed) return;
  for (const std::string& line : result.lines) print(fmt::format("         {}\n", line));
}

void print_check_summary(const StatusCounts& counts, const Coverage& coverage) {
  if (!coverage.empty()) print("\n" + coverage.to_text());
  std::vector<std::string> parts;
  for (const auto& [status, count] : counts)
    parts.push_back(fmt::format("{} {}", count, CheckResult{"", status}.status_name()));
  print(fmt::format("\n{}\n", join(parts, ", ")));
}

Json checks_to_json(const std::vector<CheckResult>& results, const Coverage& coverage) {
  Json scenarios = Json::list();
  for (const CheckResult& result : results) {
    scenarios.push(Json::object({{"path", result.path},
                                 {"status", result.status_name()},
                                 {"message", join(result.lines, "\n")},
                                 {"difference", result.difference}}));
  }
  return Json::object({{"scenarios", scenarios}, {"coverage", coverage.to_json()}});
}

int check_paths(const CheckArguments& arguments) {
  // "--junit a.json b.json" is an easy slip, and would replace a scenario.
  if (const std::string extension = extension_of(arguments.junit.value_or(""));
      extension == ".json" || extension == ".csv") {
    fail({}, "--junit takes the name of the report to write, such as report.xml, not {}",
         *arguments.junit);
  }
  check_may_replace(arguments.junit.value_or(""), arguments.force);
  Coverage coverage;
  std::vector<CheckResult> results;
  StatusCounts counts;
  for (const CheckTarget& target : find_check_targets(arguments.paths)) {
    const CheckResult& result =
        results.emplace_back(check_target(target, arguments.options, coverage));
    ++counts[result.status];
    for (const std::string& warning : result.warnings) warn(warning);
    if (!arguments.json) print_check(result);
    if (result.status == CheckStatus::error) print_error(result.lines[0]);
  }
  if (arguments.junit) write_text(*arguments.junit, junit_report(results));
  if (counts.size() == counts.count(CheckStatus::skipped))
    fail({}, "there is no scenario in {}", join(arguments.paths, ", "));
  if (arguments.json) {
    print_json(checks_to_json(results, coverage));
  } else {
    print_check_summary(counts, coverage);
  }
  if (counts.contains(CheckStatus::error)) return kBadInput;
  return counts.contains(CheckStatus::failed) ? kFailure : kSuccess;
}

}  // namespace

void add_check_command(CLI::App& program) {
  const auto arguments = std::make_shared<CheckArguments>();
  arguments->options.check_goals = [](const Spec& spec) { return broken_requirements(spec); };
  CLI::App& command =
      add_command(program, "check", "Run scenarios against their expectations and golden traces.",
                  "feelbench check scenarios --junit report.xml",
                  [arguments] { return check_paths(*arguments); });
  command.add_option("paths", arguments->paths, "Scenario files, or folders to search.")
      ->required();
  command.add_flag("--update", arguments->options.update,
                   "Write the golden files anew, for each scenario that meets its expectations.");
  command
      .add_option("--tolerance", arguments->options.tolerance,
                  "The largest difference from a golden trace to accept; 0 by default.")
      ->check(not_negative());
  command.add_option("--junit", arguments->junit, "Also write the results as JUnit XML.");
  add_json_flag(command, arguments->json);
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
