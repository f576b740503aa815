#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "feelbench/scenario/spec.hpp"

// A `request` is an object with the keys of an entry in a scenario's `reach`. A report is what
// `feelbench reach --json` prints.

namespace feelbench {

struct ReachOptions {
  std::int64_t threads = 0;
  /// Called many times a second with the pass's hold and the frames simulated. It may throw.
  std::function<void(int hold, std::int64_t frames)> progress{};
  /// Asked as often. Once it is true, the search ends and reports what it has.
  std::function<bool()> stops{};
};

struct ReachAnswer {
  Json report;
  Json solution;  ///< A scenario, with absolute paths; null unless the goal was reached.
};

/// Searches for input that makes the request's `goal` hold.
ReachAnswer reach_goal(const Spec& spec, const Json& request, const ReachOptions& options = {});

/// Finds all the ground that can be reached; the request has no goal. With `after`, it also maps
/// that scenario, and reports what is lost and gained. With `levels`, it does so for each.
Json map_ground(const Spec& spec, const Spec* after, const Json& request,
                const ReachOptions& options = {});

/// The reports of single levels within a report of maps.
std::vector<const Json*> levels_of(const Json& report);
/// One level's map or, in a comparison, the one after the change.
const Json& last_map(const Json& level);
/// Whether a comparison found lost ground, a lost marker or a trap.
bool has_losses(const Json& report);

/// The scenario to compare with. Fails if a change would not act on the actor whose ground is
/// mapped, since the answer would be a false "nothing is lost". Changes may be relative.
Spec changed_for_comparison(const Spec& spec, const std::vector<Override>& asked,
                            const Json& request);

/// A map's report, with the title and the drawing of each level that a picture needs.
Json saved_map(const Json& report, const Spec& spec, const std::string& title);

/// Writes a solution, with its paths made relative to the file.
void write_solution(Json solution, const std::string& path);

/// Searches for each goal in the scenario's `reach`, and says which did not turn out as required.
std::vector<std::string> broken_requirements(const Spec& spec, const ReachOptions& options = {});

/// A report of either kind, as lines for a reader.
std::vector<std::string> describe_reach(const Json& report);
/// "jump at (3, 0) allows 2 frames".
std::string describe_tightest(const Json& tightest);

}  // namespace feelbench
