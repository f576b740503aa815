#include "feelbench/trace/diff.hpp"

#include <memory>

#include "command.hpp"
#include "feelbench/base/text.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

struct DiffArguments {
  std::string before;
  std::string after;
  double tolerance = 0;
  bool json = false;
};

int compare_traces(const DiffArguments& arguments) {
  TraceReader before(arguments.before);
  TraceReader after(arguments.after);
  const TraceDifference difference = diff_traces(before, after, arguments.tolerance);
  if (arguments.json) {
    print_json(difference.to_json());
  } else if (difference.first_frame) {
    print(join(difference.to_lines(), "\n") + "\n");
  } else {
    print(fmt::format("no difference in {} rows of {} channels\n", before.rows_read(),
                      before.columns().size()));
  }
  return difference.first_frame ? kFailure : kSuccess;
}

}  // namespace

void add_diff_command(CLI::App& program) {
  const auto arguments = std::make_shared<DiffArguments>();
  CLI::App& command = add_command(
      program, "diff", "Find where two traces first differ, in the channels that the first has.",
      "feelbench diff before.csv after.csv --tolerance 1e-6",
      [arguments] { return compare_traces(*arguments); });
  command.add_option("old", arguments->before, "A .csv or .jsonl trace.")->required();
  command.add_option("new", arguments->after, "The trace to compare with it.")->required();
  command
      .add_option("--tolerance", arguments->tolerance,
                  "The largest difference to accept; 0 by default.")
      ->check(not_negative());
  add_json_flag(command, arguments->json);
}

}  // namespace feelbench::cli
