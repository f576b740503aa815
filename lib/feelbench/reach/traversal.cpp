#include "feelbench/reach/traversal.hpp"

#include <algorithm>
#include <tuple>

namespace feelbench::reach {
namespace {

// Nodes are taken in rounds whose size depends on the search alone, and what they lead to is merged
// in order. So the number of threads changes nothing.
constexpr std::size_t kLargestRound = 1024;
constexpr std::size_t kNodesInJob = 8;
/// In seconds. Plain leaps make the best states and find most ground, so a selective pass takes
/// them first, and then has fewer states to try in the air.
constexpr double kAirDelay = 1;
constexpr double kDetailDelay = 5;
/// For a node that is wanted whatever else comes to its cell.
constexpr Merits kUnbeaten{HUGE_VALF, HUGE_VALF};

bool comes_later(const Node& a, const Node& b) {
  return std::tie(a.priority, a.id) > std::tie(b.priority, b.id);
}

std::size_t bytes_of(const Node& node) {
  // The heap may be twice as long as it needs, and the allocator keeps a header.
  return 2 * sizeof(Node) + (node.state.size() + 2) * sizeof(std::uint64_t);
}

}  // namespace

Traversal::Traversal(Search& search, Chart& chart, const Resolution& resolution)
    : search_(search),
      subject_(search.subject),
      chart_(chart),
      resolution_(resolution),
      cells_(subject_, search.survey, resolution),
      seen_(cells_.words()),
      memory_(static_cast<std::size_t>(subject_.settings().memory) << 20U) {}

Pass Traversal::pass() const {
  return {subject_, search_.survey, search_.gauge, cells_, seen_,
          chart_,   resolution_,    windows,       target};
}

void Traversal::plant(const Stand& stand, const Route& route, bool insists) {
  State state = unpack(subject_.setup, stand.state);
  std::vector<std::uint32_t> met;
  const Signature signature = cells_.signature(state, subject_.landmarks.find(state, met));
  Node node{.way = {chart_.links[stand.node], stand.frame, stand.frame},
            .from = stand.spot,
            .stands = stand.spot.place.has_value(),
            .id = stand.node,
            .kind = Node::Kind::best,
            .cell = signature.cell,
            .merits = signature.merits,
            .shortfall = pass().shortfall(state),
            .state = stand.state};
  if (insists) node.merits = kUnbeaten;
  if (insists || seen_.is_best(signature)) push(node);
  seen_.add(signature);
  for (const Stretch& stretch : route) {
    Harvest harvest = replay(pass(), node, stretch);
    take_notes(harvest);
    if (harvest.children.empty()) return;
    enter(harvest.children[0]);
    node = std::move(harvest.children[0].node);
    node.merits = kUnbeaten;
    push(node);
  }
}

Ending Traversal::run(std::int64_t limit) {
  while (!frontier_.empty()) {
    if (has_arrived && has_arrived()) return Ending::reached;
    if (search_.frames >= std::min(limit, subject_.settings().budget)) return Ending::budget;
    if (search_.options.stops && search_.options.stops()) return Ending::stopped;
    if (const std::optional<Ending> end = play_round()) return *end;
    if (search_.options.progress) search_.options.progress(resolution_.hold, search_.frames);
  }
  return Ending::exhausted;
}

void Traversal::enter(Harvest::Child& child) {
  Node& node = child.node;
  const bool is_best = seen_.is_best(child.signature);
  if (node.kind == Node::Kind::best && !is_best) node.kind = Node::Kind::odd;
  if (!node.stands && seen_.has_new_mark(child.signature)) node.merits = kUnbeaten;
  node.is_detail = node.kind != Node::Kind::brink && !seen_.leads(child.signature);
  seen_.add(child.signature);
  node.id = static_cast<std::uint32_t>(chart_.links.size());
  chart_.links.push_back(node.way.link);
  if (node.stands && is_best)
    chart_.stands.push_back({node.id, node.from, node.way.frame, node.pos, child.vel, node.state});
}

bool Traversal::is_idle(const Node& node) const {
  return node.is_detail && prospects != nullptr && !prospects->any_near(node.pos);
}

void Traversal::push(Node node) {
  const double frames_left =
      (node.shortfall.gap / search_.survey.speed + node.shortfall.unmet / 4.0) *
      subject_.model().clock.hz();
  // An aimed pass starts from stands of every age, so there only the flight so far counts.
  const std::int64_t spent = node.way.frame - (target ? node.way.takeoff : 0);
  node.priority = static_cast<double>(spent) + greed * frames_left;
  if (resolution_.selective && !target && !node.stands && node.kind != Node::Kind::brink)
    node.priority += subject_.frames_in(node.is_detail ? kDetailDelay : kAirDelay);
  frontier_bytes_ += bytes_of(node);
  frontier_.push_back(std::move(node));
  std::push_heap(frontier_.begin(), frontier_.end(), comes_later);
}

std::vector<Node> Traversal::take_round() {
  // What a round leads to must fit in an eighth of the memory.
  const std::size_t each =
      subject_.actions.size() * (bytes_of(frontier_[0]) + sizeof(Harvest::Child));
  const std::size_t most =
      std::min({kNodesInJob + taken_ / 16, kLargestRound, 1 + memory_ / 8 / each});
  const double last = frontier_[0].priority + 2 * resolution_.hold;
  std::vector<Node> round;
  while (!frontier_.empty() && round.size() < most && frontier_[0].priority <= last) {
    std::pop_heap(frontier_.begin(), frontier_.end(), comes_later);
    Node& node = frontier_.back();
    frontier_bytes_ -= bytes_of(node);
    if (!is_idle(node) && !seen_.is_beaten(node.cell, node.merits))
      round.push_back(std::move(node));
    frontier_.pop_back();
  }
  taken_ += round.size();
  search_.states += std::ssize(round);
  return round;
}

void Traversal::take_notes(const Harvest& harvest) {
  search_.frames += harvest.frames;
  chart_.findings.add(harvest.findings);
  if (landed) {
    for (const auto& [ends, way] : harvest.findings.flights) landed(ends.first, ends.second);
  }
  if (harvest.nearest.shortfall < search_.nearest.shortfall) search_.nearest = harvest.nearest;
}

std::optional<Ending> Traversal::play_round() {
  const std::vector<Node> round = take_round();
  const Pass shared = pass();
  std::vector<Harvest> harvests;
  search_.pool.map<Harvest>(
      static_cast<std::int64_t>((round.size() + kNodesInJob - 1) / kNodesInJob),
      [&](std::int64_t job) {
        const auto rest = std::span(round).subspan(static_cast<std::size_t>(job) * kNodesInJob);
        return expand(shared, rest.first(std::min(rest.size(), kNodesInJob)));
      },
      [&](std::int64_t /*job*/, Harvest& harvest) {
        harvests.push_back(std::move(harvest));
        return true;
      });

  std::optional<Approach> arrival;
  std::size_t children = 0;
  for (const Harvest& harvest : harvests) {
    take_notes(harvest);
    children += harvest.children.size();
    if (harvest.arrival && (!arrival || harvest.arrival->frame < arrival->frame))
      arrival = harvest.arrival;
  }
  if (arrival) {
    search_.nearest = *arrival;
    return Ending::reached;
  }
  if (seen_.bytes(children) + chart_.bytes() + frontier_bytes_ > memory_ - memory_ / 8)
    return Ending::memory;
  for (Harvest& harvest : harvests) {
    for (Harvest::Child& child : harvest.children) {
      if (!seen_.is_new(child.signature)) continue;
      enter(child);
      if (!is_idle(child.node) && (!goes_on || goes_on(child.node.from)))
        push(std::move(child.node));
    }
  }
  return std::nullopt;
}

}  // namespace feelbench::reach
