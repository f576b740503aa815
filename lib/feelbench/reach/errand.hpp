#pragma once

#include <functional>

#include "feelbench/reach/subject.hpp"

namespace feelbench::reach {

/// A state to start from and something to come to, on which routes can be tried.
struct Errand {
  /// Whether the route arrives. If so, it is cut there.
  bool is_done_by(Route& route) { return is_done_from(start, route, 0); }
  /// A route that arrives no later, with fewer changes of input, as far as `budget` frames allow.
  Route tidy(Route route, std::int64_t budget);

  Route tidy_once(Route route, std::int64_t limit);
  /// Plays the stretches from `first` on.
  bool is_done_from(State state, Route& route, std::size_t first);

  const Subject& subject;
  State start;
  std::function<bool(State&)> arrives;
  std::int64_t& frames;  ///< Counts those simulated.
};

/// Without empty stretches, and with like ones joined.
Route joined(const Route& route);
/// Makes a stretch begin `shift` frames later, and `given_back` frames shorter. False, with nothing
/// changed, if a stretch would have fewer than none.
bool move_change(Route& route, std::size_t stretch, int shift, int given_back);

}  // namespace feelbench::reach
