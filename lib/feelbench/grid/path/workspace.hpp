#pragma once

#include <cstdint>
#include <vector>

#include "feelbench/grid/path/frontier.hpp"
#include "feelbench/grid/path/route.hpp"

namespace feelbench::path {

/// A search's working memory, for one thread. It can serve any number of maps, and what it holds
/// never changes a result.
class Workspace {
 public:
  /// A* tells estimates apart more finely than a jump search, whose entries lie further apart.
  static constexpr int kStepFineness = 6;
  static constexpr int kJumpFineness = 2;

  /// Makes room for searches of `map`, which then allocate nothing.
  void reserve(const SearchMap& map);

  /// Forgets the last search without touching its cells: each bears the number of its search.
  void begin() {
    if (++search_ == 0) renumber();
  }

  [[nodiscard]] bool improves(int index, Cost cost) const { return cost < cost_of(index); }
  [[nodiscard]] Cost cost_of(int index) const {
    const Node& node = nodes_[index];
    // Arithmetic in place of a branch that no processor could predict.
    return node.cost | (kUnreached & -static_cast<Cost>(node.search != search_));
  }
  /// Whether no cheaper way to the entry's cell has been found since it was queued.
  [[nodiscard]] bool is_current(int index, const Reached& entry) const {
    return nodes_[index].cost == entry.cost;
  }
  /// The way from `parent` is diagonal steps, then straight ones. The start is its own parent.
  void record(int index, Cost cost, int parent) { nodes_[index] = {cost, search_, parent}; }

  /// The result of a search: the recorded way to `goal`. It lasts until the next search.
  const Route& route_to(const SearchMap& map, Cell goal);
  const Route& no_route();

  BucketFrontier buckets;
  HeapFrontier heap;

 private:
  struct Node {
    Cost cost = 0;
    std::uint32_t search = 0;
    int parent = 0;
  };

  void renumber();

  std::vector<Node> nodes_;
  std::uint32_t search_ = 0;
  Route route_;
};

}  // namespace feelbench::path
