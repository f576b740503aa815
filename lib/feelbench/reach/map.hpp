#pragma once

#include <set>
#include <utility>
#include <vector>

#include "feelbench/reach/traversal.hpp"

namespace feelbench::reach {

/// Where a search is to look closely, and the input that it tries first.
struct Aim {
  Trail target;
  std::function<bool()> has_arrived;
  std::function<bool(const Spot&)> goes_on{};  ///< If set, the only ground to start from.
  std::function<void(const Spot& from, const Spot& to)> landed{};  ///< Hears of each flight.
  std::int64_t budget = 0;                                         ///< In frames.
  std::vector<Box> windows{};
  std::vector<std::pair<const Stand*, Route>> routes{};
  int fineness = 2;  ///< How many times shorter its holds are than the first pass's.
};

/// All that can be reached from the start.
class Map {
 public:
  Map(Search& shared, const Ground::Scale& scale);

  /// Makes the first pass.
  void sketch();
  /// Makes finer ones: down to the `hold` that was asked for, or else while they are cheap. More
  /// counts as cheap if the map lacks something that another has.
  void refine(bool is_in_doubt = false);
  /// Returns whether it arrived. All that leads on from any new ground is mapped too.
  bool aim(const Aim& aim);
  /// What each of so many aimed passes may simulate, so that they cost less than the map did.
  [[nodiscard]] std::int64_t budget_for(std::size_t passes) const;

  /// All from which one leap might come to an area, by the leaps that have been seen too.
  [[nodiscard]] Box vicinity(const Box& area) const;
  [[nodiscard]] const Ground& ground() const { return chart.findings.ground; }
  [[nodiscard]] const Subject& subject() const { return search.subject; }
  /// Where the actor stands in a state, if it does.
  [[nodiscard]] std::optional<Ground::Footing> footing(const State& state) const {
    return ground().footing(subject(), state);
  }
  [[nodiscard]] std::uint64_t keys(const State& state) const { return first.cells().keys(state); }
  [[nodiscard]] std::set<std::uint64_t> all_keys() const;

  Search& search;
  Chart chart;
  Prospects prospects;
  Traversal first;  ///< It stays, so that new ground costs only what is new.

 private:
  /// Returns the frames that it took.
  std::int64_t run(Traversal& traversal, std::int64_t limit = INT64_MAX);

  int hold_;  ///< Of the last whole pass.
  std::int64_t pass_cost_ = 0;
  std::int64_t sketch_cost_ = 0;
  double longest_leap_ = 0;
};

Ground::Scale ground_scale(const Search& search);

}  // namespace feelbench::reach
