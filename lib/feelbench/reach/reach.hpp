#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

// A `request` is an object with the keys of an entry in a scenario's `reach`. A report is what
// `feelbench reach --json` prints.

namespace feelbench {

/// None of these changes an answer.
struct ReachOptions {
  std::int64_t threads = 0;
  /// Called many times a second with the pass's hold and the frames simulated. It may throw.
  std::function<void(int hold, std::int64_t frames)> progress{};
};

struct ReachAnswer {
  Json report;
  Json solution;  ///< A scenario, with absolute paths; null unless the goal was reached.
};

/// Searches for input that makes the request's `goal` hold.
ReachAnswer reach_goal(const Spec& spec, const Json& request, const ReachOptions& options = {});

/// Finds all the ground that can be reached; the request has no goal. With `after`, it also maps
/// that scenario at the same resolution, and reports what is lost and gained.
Json map_ground(const Spec& spec, const Spec* after, const Json& request,
                const ReachOptions& options = {});

/// The scenario to compare with. Fails if a change would not act on the actor whose ground is
/// mapped, since the answer would be a false "nothing is lost". Changes may be relative.
Spec changed_for_comparison(const Spec& spec, const std::vector<Override>& asked,
                            const Json& request);

/// A map's report, with the level and the title that a picture of it needs.
Json saved_map(const Json& report, const Spec& spec, const std::string& title);

/// Writes a solution, with its paths made relative to the file.
void write_solution(Json solution, const std::string& path);

/// Searches for each goal in the scenario's `reach`, and says which did not turn out as required.
std::vector<std::string> broken_requirements(const Spec& spec, const ReachOptions& options = {});

/// A report of either kind, as lines for a reader.
std::vector<std::string> describe_reach(const Json& report);

}  // namespace feelbench
