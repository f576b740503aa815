#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "feelbench/reach/prospects.hpp"
#include "feelbench/reach/search.hpp"

namespace feelbench::reach {

/// One pass: best first, keeping only states that show something new.
class Traversal {
 public:
  Traversal(Search& search, Chart& chart, const Resolution& resolution);

  /// Makes a start of a stand, if it is the best in its cell or `insists`, and of the states along
  /// a route from it.
  void plant(const Stand& stand, const Route& route = {}, bool insists = false);
  /// Plays on until nothing is new, or the search has simulated `limit` frames.
  Ending run(std::int64_t limit = INT64_MAX);

  [[nodiscard]] const Cells& cells() const { return cells_; }

  /// How much more a frame of the way left to the goal counts than a frame spent.
  double greed = 2;
  /// If there are any, play that leaves them ends.
  std::vector<Box> windows;
  std::optional<Trail> target;  ///< What a pass over a map makes for.
  /// If set, a selective pass plays on from no detail that is far from all of these.
  Prospects* prospects = nullptr;
  /// If set, play goes on only from the ground that it takes.
  std::function<bool(const Spot&)> goes_on;
  /// If set, it hears of each flight.
  std::function<void(const Spot& from, const Spot& to)> landed;
  /// If set, it is asked after each round.
  std::function<bool()> has_arrived;

 private:
  [[nodiscard]] Pass pass() const;
  /// Gives the child its id.
  void enter(Harvest::Child& child);
  [[nodiscard]] bool is_idle(const Node& node) const;
  void push(Node node);
  std::vector<Node> take_round();
  std::optional<Ending> play_round();
  void take_notes(const Harvest& harvest);

  Search& search_;
  const Subject& subject_;
  Chart& chart_;
  Resolution resolution_;
  Cells cells_;
  Seen seen_;
  std::size_t memory_;
  std::vector<Node> frontier_;  ///< A heap.
  std::size_t frontier_bytes_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace feelbench::reach
