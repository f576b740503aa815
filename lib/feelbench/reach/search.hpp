#pragma once

#include <cstdint>
#include <optional>

#include "feelbench/base/thread_pool.hpp"
#include "feelbench/reach/expander.hpp"
#include "feelbench/reach/reach.hpp"

namespace feelbench::reach {

enum class Ending : std::uint8_t { reached, exhausted, budget, memory, stopped };

/// What all passes over one subject share.
struct Search {
  Search(const Subject& searched, const ReachOptions& given);

  /// Of the coarsest pass.
  [[nodiscard]] int first_hold() const;
  [[nodiscard]] bool is_cut_short() const {
    return ending != Ending::reached && ending != Ending::exhausted;
  }

  const Subject& subject;
  const ReachOptions& options;
  Survey survey;
  GoalGauge gauge;
  ThreadPool pool;
  Ending ending = Ending::exhausted;
  std::optional<Resolution> resolution;  ///< Of the last whole pass that came to its own end.
  std::int64_t frames = 0;               ///< Simulated.
  std::int64_t states = 0;               ///< Played on from.
  Approach nearest;
};

/// Searches for the subject's goal in passes, each twice as fine as the last. Returns the route to
/// it, or to the nearest approach.
Route find_route(Search& search);

}  // namespace feelbench::reach
