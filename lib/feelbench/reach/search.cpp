#include "feelbench/reach/search.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

#include "feelbench/base/thread_pool.hpp"

namespace feelbench::reach {
namespace {

constexpr double kFirstHoldSeconds = 8.0 / 60;
/// A finer pass follows one that simulated fewer frames than this; in 3D, than a quarter of it.
constexpr std::int64_t kCheapPass = 3'000'000;
constexpr int kProbes = 2;
constexpr std::int64_t kProbeFrames = 1'500'000;
constexpr double kProbeGreed = 8;
// Nodes are taken in rounds whose size depends on the search alone, and what they lead to is merged
// in order. So the number of threads changes nothing.
constexpr std::size_t kLargestRound = 1024;
constexpr std::size_t kNodesInJob = 8;

int first_hold(const Subject& subject) {
  return std::max(1, static_cast<int>(std::lround(subject.model().clock.hz() * kFirstHoldSeconds)));
}

bool comes_later(const Node& a, const Node& b) {
  return std::tie(a.priority, a.id) > std::tie(b.priority, b.id);
}

std::size_t bytes_of(const Node& node) {
  // The heap may be twice as long as it needs, and the allocator keeps a header.
  return 2 * sizeof(Node) + (node.state.size() + 2) * sizeof(std::uint64_t);
}

/// A script's failure would otherwise seem to be in the scenario's own run, which may have none.
[[noreturn]] void blame_the_search(const Error& error) {
  fail({}, "{}, with input that the search tried", error.what());
}

}  // namespace

/// One pass: best first, keeping only states that show something new.
class Search::Traversal {
 public:
  /// `greed` is how much more a frame of the way left counts than a frame spent.
  Traversal(Search& search, const Resolution& resolution, double greed, Ground* ground)
      : search_(search),
        subject_(search.subject_),
        cells_(subject_, search.survey, resolution),
        seen_(cells_.words()),
        pass_{subject_, search.survey, search.gauge_, cells_, seen_, resolution.hold, ground},
        greed_(greed),
        ground_(ground),
        memory_(static_cast<std::size_t>(subject_.settings().memory) << 20U),
        pool_(search.options_.threads) {}

  /// Starts from every state along `known`, and gives up once the search has simulated `limit`.
  Ending run(const std::vector<Stretch>& known, std::int64_t limit) {
    State state = subject_.setup.start;
    plant(state, {});
    for (const Stretch& stretch : known) {
      subject_.play(stretch, state);
      plant(state, {static_cast<std::uint32_t>(links_.size() - 1), stretch});
    }
    while (!frontier_.empty()) {
      if (search_.frames >= std::min(limit, subject_.settings().budget)) return Ending::budget;
      if (const std::optional<Ending> end = play_round()) return *end;
      if (search_.options_.progress) search_.options_.progress(pass_.hold, search_.frames);
    }
    return Ending::exhausted;
  }

 private:
  void plant(State& state, const Link& link) {
    const Signature signature = cells_.signature(state);
    seen_.add(signature);
    push({.link = link,
          .frame = state.moment.frame,
          .cell = signature.cell,
          .shortfall = search_.gauge_.measure(state),
          .state = Packer(subject_.setup).pack(state)});
  }

  void push(Node node) {
    const double frames_left =
        (node.shortfall.gap / search_.survey.speed + node.shortfall.unmet / 4.0) *
        subject_.model().clock.hz();
    node.priority = static_cast<double>(node.frame) + greed_ * frames_left;
    node.id = static_cast<std::uint32_t>(links_.size());
    links_.push_back(node.link);
    frontier_bytes_ += bytes_of(node);
    frontier_.push_back(std::move(node));
    std::push_heap(frontier_.begin(), frontier_.end(), comes_later);
  }

  std::vector<Node> take_round() {
    // What a round leads to must fit in an eighth of the memory.
    const std::size_t each =
        subject_.actions.size() * (bytes_of(frontier_[0]) + sizeof(Harvest::Child));
    const std::size_t most =
        std::min({kNodesInJob + taken_ / 16, kLargestRound, 1 + memory_ / 8 / each});
    const double last = frontier_[0].priority + 2 * pass_.hold;
    std::vector<Node> round;
    while (!frontier_.empty() && round.size() < most && frontier_[0].priority <= last) {
      std::pop_heap(frontier_.begin(), frontier_.end(), comes_later);
      frontier_bytes_ -= bytes_of(round.emplace_back(std::move(frontier_.back())));
      frontier_.pop_back();
    }
    taken_ += round.size();
    search_.states += std::ssize(round);
    return round;
  }

  std::optional<Ending> play_round() {
    const std::vector<Node> round = take_round();
    std::vector<Harvest> harvests;
    pool_.map<Harvest>(
        static_cast<std::int64_t>((round.size() + kNodesInJob - 1) / kNodesInJob),
        [&](std::int64_t job) {
          const auto rest = std::span(round).subspan(static_cast<std::size_t>(job) * kNodesInJob);
          return expand(pass_, rest.first(std::min(rest.size(), kNodesInJob)));
        },
        [&](std::int64_t /*job*/, Harvest& harvest) {
          harvests.push_back(std::move(harvest));
          return true;
        });

    std::optional<Approach> arrival;
    std::size_t children = 0;
    for (const Harvest& harvest : harvests) {
      search_.frames += harvest.frames;
      children += harvest.children.size();
      if (harvest.ground) ground_->add(*harvest.ground);
      if (harvest.nearest.shortfall < search_.nearest.shortfall) note_nearest(harvest.nearest);
      if (harvest.arrival && (!arrival || harvest.arrival->frame < arrival->frame))
        arrival = harvest.arrival;
    }
    if (arrival) {
      note_nearest(*arrival);
      return Ending::reached;
    }
    if (bytes(children) > memory_ - memory_ / 8) return Ending::memory;
    for (Harvest& harvest : harvests) {
      for (Harvest::Child& child : harvest.children) admit(child);
    }
    return std::nullopt;
  }

  void admit(Harvest::Child& child) {
    if (seen_.is_new(child.signature)) {
      seen_.add(child.signature);
    } else if (child.node.kind == Node::Kind::leaping) {
      child.node.kind = Node::Kind::coasting;
    } else {
      return;
    }
    push(std::move(child.node));
  }

  [[nodiscard]] std::size_t bytes(std::size_t children) const {
    return seen_.bytes(children) + links_.size() * sizeof(Link) + frontier_bytes_ +
           (ground_ != nullptr ? ground_->bytes() : 0);
  }

  void note_nearest(const Approach& approach) {
    search_.nearest = approach;
    std::vector<Stretch>& way = search_.route = {approach.link.stretch};
    for (std::uint32_t id = approach.link.parent; id != 0; id = links_[id].parent)
      way.push_back(links_[id].stretch);
    std::reverse(way.begin(), way.end());
  }

  Search& search_;
  const Subject& subject_;
  Cells cells_;
  Seen seen_;
  Pass pass_;
  double greed_;
  Ground* ground_;
  std::size_t memory_;
  ThreadPool pool_;
  std::vector<Node> frontier_;  ///< A heap.
  std::size_t frontier_bytes_ = 0;
  std::deque<Link> links_;  ///< By node id.
  std::size_t taken_ = 0;
};

Search::Search(const Subject& subject, const ReachOptions& options) try
    : survey(subject),
      finest_hold(subject.settings().hold),
      subject_(subject),
      options_(options),
      gauge_(subject) {
} catch (const Error& error) {
  blame_the_search(error);
}

Ground::Scale Search::ground_scale() const {
  const Resolution coarse(subject_, survey, std::max(first_hold(subject_), finest_hold));
  return Ground::scale_for(subject_, survey, coarse.cell.x);
}

void Search::run(Ground* ground) try {
  State start = subject_.setup.start;
  nearest = {gauge_.measure(start), 0, start.get(subject_.actor->body.pos)};
  if (ground != nullptr) ground->note(subject_, start);
  if (subject_.arrives(start)) {
    ending = Ending::reached;
    return;
  }
  // Greed finds a way soon, but not the quickest, which a deadline may need.
  const bool hurried = !subject_.turning_points.empty() || subject_.settings().seconds;
  const std::int64_t cheap = kCheapPass / (subject_.model().dims == 3 ? 4 : 1);
  double greed = 2;
  for (int hold = std::max(first_hold(subject_), finest_hold);;
       hold = std::max({hold / 2, finest_hold, 1})) {
    const std::int64_t before = frames;
    const Resolution finer(subject_, survey, hold);
    ending = Traversal(*this, finer, greed, ground).run({}, subject_.settings().budget);
    if (ending == Ending::budget || ending == Ending::memory) return;
    resolution = finer;
    const bool enough =
        finest_hold > 0 ? hold == finest_hold : hold == 1 || frames - before > cheap;
    if (ending == Ending::reached) return;
    if (enough) break;
    if (hurried) greed = 0.75;
  }
  if (ground == nullptr && finest_hold == 0) probe(*resolution);
} catch (const Error& error) {
  blame_the_search(error);
}

void Search::probe(Resolution finer) {
  for (int left = kProbes; left > 0 && finer.hold > 1; --left) {
    finer = Resolution(subject_, survey, finer.hold / 2);
    const std::vector<Stretch> known = route;
    if (Traversal(*this, finer, kProbeGreed, nullptr).run(known, frames + kProbeFrames) !=
        Ending::reached)
      continue;
    ending = Ending::reached;
    resolution = finer;
    return;
  }
}

}  // namespace feelbench::reach
