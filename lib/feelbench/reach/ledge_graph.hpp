#pragma once

#include <map>
#include <set>
#include <vector>

#include "feelbench/reach/map.hpp"

namespace feelbench::reach {

/// A ledge with certain keys in hand, a landmark, or the start.
struct Station {
  enum class Kind : std::uint8_t { start, ledge, landmark };
  auto operator<=>(const Station&) const = default;

  Kind kind = Kind::start;
  std::size_t index = 0;
  std::uint64_t keys = 0;
};

/// Which ledges of a map are known to lead to which. Its ledges are those that the map has now.
class LedgeGraph {
 public:
  explicit LedgeGraph(const Map& map);

  /// Takes in the flights that the map has found since.
  void refresh();
  /// Empty for ground that is newer than the graph.
  [[nodiscard]] std::optional<Station> station_of(const Spot& spot) const;
  /// The ledges that a station leads to, and itself.
  [[nodiscard]] std::set<Station> onward(const Station& from) const;

  Ledges ledges;
  std::map<Station, std::map<Station, std::vector<Way>>> ways;

 private:
  const Map& map_;
};

}  // namespace feelbench::reach
