#include "feelbench/reach/chart.hpp"

#include <algorithm>
#include <tuple>

namespace feelbench::reach {
namespace {

template <class Key>
void keep_plainer(std::map<Key, Way>& ways, const Key& key, const Way& way) {
  Way& known = ways.try_emplace(key, way).first->second;
  if (std::tie(way.turns, way.frame) < std::tie(known.turns, known.frame)) known = way;
}

}  // namespace

void Findings::add_flight(const Spot& from, const Spot& to, const Way& way) {
  keep_plainer(flights, {from, to}, way);
}

void Findings::add_visit(std::uint32_t landmark, const Spot& from, const Way& way) {
  keep_plainer(visits, {landmark, from}, way);
}

void Findings::add(const Findings& other) {
  ground.add(other.ground);
  for (const auto& [key, way] : other.flights) keep_plainer(flights, key, way);
  for (const auto& [key, way] : other.visits) keep_plainer(visits, key, way);
}

std::optional<Way> Findings::way_to(std::uint32_t landmark) const {
  std::optional<Way> earliest;
  for (auto visit = visits.lower_bound({landmark, {}});
       visit != visits.end() && visit->first.first == landmark; ++visit) {
    if (!earliest || visit->second.frame < earliest->frame) earliest = visit->second;
  }
  return earliest;
}

Chart::Chart(const Subject& subject, const std::optional<Ground::Scale>& scale)
    : findings(scale.value_or(Ground::Scale{})), is_map(scale.has_value()) {
  const State& start = subject.setup.start;
  stands.push_back({.frame = start.moment.frame,
                    .pos = start.get(subject.actor->body.pos),
                    .vel = start.get(subject.actor->body.vel),
                    .state = Packer(subject.setup).pack(start)});
}

Route Chart::route(const Link& link, std::uint32_t from) const {
  Route way;
  for (const Link* at = &link;; at = &links[at->parent]) {
    way.insert(way.end(), {at->stretch, at->lead});
    if (at->parent == from) break;
  }
  std::erase_if(way, [](const Stretch& stretch) { return stretch.frames == 0; });
  std::ranges::reverse(way);
  return way;
}

const Stand& Chart::stand_before(const Link& link, std::int64_t frame) const {
  for (std::uint32_t node = link.parent; node != 0; node = links[node].parent) {
    const auto stand = std::ranges::lower_bound(stands, node, {}, &Stand::node);
    if (stand != stands.end() && stand->node == node && stand->frame <= frame) return *stand;
  }
  return stands[0];
}

std::size_t Chart::bytes() const {
  constexpr std::size_t kTreeNode = 48;
  const std::size_t stand = sizeof(Stand) + stands.back().state.size() * sizeof(std::uint64_t);
  const std::size_t ways =
      findings.ground.patches().size() + findings.flights.size() + findings.visits.size();
  return links.size() * sizeof(Link) + stands.size() * stand +
         ways * (2 * sizeof(Spot) + sizeof(Way) + kTreeNode);
}

}  // namespace feelbench::reach
