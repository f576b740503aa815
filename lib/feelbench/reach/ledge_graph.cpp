#include "feelbench/reach/ledge_graph.hpp"

namespace feelbench::reach {

LedgeGraph::LedgeGraph(const Map& map) : ledges(map.ground()), map_(map) { refresh(); }

void LedgeGraph::refresh() {
  ways.clear();
  for (const auto& [ends, way] : map_.chart.findings.flights) {
    const std::optional<Station> from = station_of(ends.first);
    const std::optional<Station> to = station_of(ends.second);
    if (from && to && *from != *to) ways[*from][*to].push_back(way);
  }
  for (const auto& [ends, way] : map_.chart.findings.visits) {
    if (const std::optional<Station> from = station_of(ends.second))
      ways[*from][{Station::Kind::landmark, ends.first}].push_back(way);
  }
}

std::optional<Station> LedgeGraph::station_of(const Spot& spot) const {
  if (!spot.place) return Station{};
  std::optional<std::size_t> ledge = ledges.of(*spot.place);
  if (!ledge) ledge = ledges.beside(*spot.place, map_.ground().patches().at(*spot.place).feet);
  if (!ledge) return std::nullopt;
  return Station{Station::Kind::ledge, *ledge, spot.keys};
}

std::set<Station> LedgeGraph::onward(const Station& from) const {
  std::set<Station> found{from};
  for (std::vector<Station> open{from}; !open.empty();) {
    const auto leaving = ways.find(open.back());
    open.pop_back();
    if (leaving == ways.end()) continue;
    for (const auto& [to, flights] : leaving->second) {
      if (to.kind == Station::Kind::ledge && found.insert(to).second) open.push_back(to);
    }
  }
  return found;
}

}  // namespace feelbench::reach
