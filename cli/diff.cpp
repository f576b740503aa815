#include "feelbench/trace/diff.hpp"

#include <memory>

#include "command.hpp"
#include "feelbench/base/text.hpp"
#include "output.hpp"

namespace feelbench::cli {

Command diff_command() {
  struct Arguments {
    std::string before;
    std::string after;
    double tolerance = 0;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  const auto compare = [arguments] {
    const StoredTrace before(arguments->before);
    const StoredTrace after(arguments->after);
    const TraceDifference difference = diff_traces(before, after, arguments->tolerance);
    if (arguments->json) {
      print_json(difference.to_json());
    } else if (difference.first_frame) {
      print(join(difference.to_lines(), "\n") + "\n");
    } else {
      print(fmt::format("no difference in {} rows of {} channels\n", before.rows(),
                        before.columns().size()));
    }
    return difference.first_frame ? kFailure : kSuccess;
  };
  return {
      "diff",
      "Find where two traces first differ, in the channels that the first has.",
      "feelbench diff before.csv after.csv --tolerance 1e-6",
      {{"old", &arguments->before, "A .csv or .jsonl trace.", true},
       {"new", &arguments->after, "The trace to compare with it.", true},
       {"--tolerance", &arguments->tolerance, "The largest difference to accept; 0 by default."},
       json_option(arguments->json)},
      compare};
}

}  // namespace feelbench::cli
