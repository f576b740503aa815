#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "feelbench/reach/expander.hpp"
#include "feelbench/reach/reach.hpp"

namespace feelbench::reach {

enum class Ending : std::uint8_t { reached, exhausted, budget, memory };

/// Searches a subject in passes, each twice as fine as the last.
class Search {
 public:
  Search(const Subject& subject, const ReachOptions& options);

  /// Ends early at the goal. With `ground`, it has no goal and fills that in.
  void run(Ground* ground = nullptr);
  /// A scale for `ground`.
  [[nodiscard]] Ground::Scale ground_scale() const;

  Survey survey;
  int finest_hold;  ///< Of the last pass to make; 0 to go on while passes are cheap.

  Ending ending = Ending::exhausted;
  std::optional<Resolution> resolution;  ///< Of the last pass that came to its own end.
  std::int64_t frames = 0;               ///< Simulated.
  std::int64_t states = 0;               ///< Played on from.
  Approach nearest;
  std::vector<Stretch> route;  ///< To `nearest`.

 private:
  class Traversal;
  /// Where finer passes would cost too much, tries the start of some, round the nearest approach.
  void probe(Resolution finer);

  const Subject& subject_;
  const ReachOptions& options_;
  GoalGauge gauge_;
};

}  // namespace feelbench::reach
