#include "feelbench/reach/timing.hpp"

#include <algorithm>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "feelbench/reach/errand.hpp"
#include "feelbench/reach/ledge_graph.hpp"

namespace feelbench::reach {
namespace {

constexpr std::size_t kWaysOfPair = 6;
/// Once so many have gone into the flights to one station, no more of those are measured.
constexpr std::int64_t kFramesForStation = 6'000;
constexpr std::int64_t kFramesForWay = 3'000;
constexpr double kLateSeconds = 0.5;

/// Measures the windows of one flight.
class Flight {
 public:
  Flight(Errand errand, const Route& route, std::uint32_t easy)
      : errand_(std::move(errand)), route_(route), easy_(static_cast<int>(easy)) {}

  /// `is_at_start` tells the ground that it leaves.
  Tightest measure(FunctionRef<bool(const State&)> is_at_start) {
    route_ = errand_.tidy(lengthened(route_), kFramesForWay);
    if (route_.empty()) return {static_cast<std::uint32_t>(easy_)};
    const std::size_t first = first_change_in_flight(is_at_start);
    route_ = lengthened(route_);
    Tightest found = tightest_from(first);
    // The first time, each press was judged with the later ones perhaps at their limits.
    if (std::cmp_less(found.frames, easy_) && first + 1 < route_.size()) {
      Tightest again = tightest_from(first);
      if (again.frames > found.frames) found = std::move(again);
    }
    return found;
  }

 private:
  [[nodiscard]] Route lengthened(Route route) const {
    if (!route.empty()) route.back().frames += errand_.subject.frames_in(kLateSeconds);
    return route;
  }

  /// The stretch that launches it or, if it walks off an edge, the first after that. For a jump
  /// from rest, the one that stops it, since that decides where it jumps from.
  std::size_t first_change_in_flight(FunctionRef<bool(const State&)> is_at_start) {
    const Subject& subject = errand_.subject;
    State state = errand_.start;
    std::size_t first = 1;
    bool stood = is_at_start(state);
    for (std::size_t i = 0; i < route_.size(); ++i) {
      const Vec3 from = state.get(subject.actor->body.vel);
      const bool rested =
          i > 0 && stood && from.x == 0 && from.z == 0 && state.flag(subject.actor->body.grounded);
      for (std::uint32_t left = route_[i].frames; left > 0; --left, ++errand_.frames) {
        subject.play({route_[i].action, 1}, state);
        const bool stands = is_at_start(state);
        const bool launches = stood && !stands && state.get(subject.actor->body.vel).y > 0;
        if (stands || stood) first = launches ? i - (rested ? 1 : 0) : i + 1;
        stood = stands;
      }
    }
    return std::max<std::size_t>(first, 1);
  }

  /// The route with a change made later, alone or with all that follow, if that works. `state` is
  /// that at the change before.
  std::optional<Route> shifted(const State& state, std::size_t change, int shift) {
    for (const int given_back : {0, shift}) {
      Route route = route_;
      if (!move_change(route, change, shift, given_back)) continue;
      if (Route cut = route; errand_.is_done_from(state, cut, change - 1)) return route;
    }
    return std::nullopt;
  }

  /// How many frames later, or earlier, a change can come.
  int leeway(const State& state, std::size_t change, int way, int most) {
    const auto works = [&](int shift) { return shifted(state, change, way * shift).has_value(); };
    if (most == 0 || works(most)) return most;
    int good = 0;
    for (int bad = most; bad - good > 1;) {
      const int middle = (good + bad) / 2;
      (works(middle) ? good : bad) = middle;
    }
    return good;
  }

  /// Leaves each change in the middle of its window.
  Tightest tightest_from(std::size_t first) {
    const Subject& subject = errand_.subject;
    Tightest tightest{static_cast<std::uint32_t>(easy_)};
    State state = errand_.start;
    for (const Stretch& stretch : std::span(route_).first(first - 1)) subject.play(stretch, state);
    for (std::size_t change = first; change < route_.size(); ++change) {
      const int late = leeway(state, change, 1, easy_ - 1);
      const int early = leeway(state, change, -1, easy_ - 1 - late);
      if (auto centred = shifted(state, change, (late - early) / 2)) route_ = std::move(*centred);
      subject.play(route_[change - 1], state);
      if (std::cmp_greater_equal(late + early + 1, tightest.frames)) continue;
      tightest = {
          static_cast<std::uint32_t>(late + early + 1), {}, state.get(subject.actor->body.pos)};
      for (std::size_t i = 0; i < subject.controls.size(); ++i) {
        if (subject.actions[route_[change - 1].action][i] !=
            subject.actions[route_[change].action][i])
          tightest.inputs.push_back(subject.controls[i].name);
      }
    }
    return tightest;
  }

  Errand errand_;
  Route route_;
  int easy_;
};

/// Finds the routes whose tightest window is widest, and measures only the flights that may lie on
/// one.
class EasiestRoutes {
 public:
  explicit EasiestRoutes(Map& map)
      : map_(map), graph_(map), easy_(map.subject().frames_in(kEasyWindow)) {}

  std::vector<std::optional<Tightest>> find() {
    std::vector<std::optional<Tightest>> found(map_.subject().landmarks.listed().size());
    std::size_t left = 0;
    for (std::uint32_t i = 0; i < found.size(); ++i) left += map_.chart.findings.way_to(i) ? 1 : 0;
    std::map<Station, std::int64_t> spent;
    open_.push({.bound = {easy_}});
    while (left > 0 && !open_.empty()) {
      Lead lead = open_.top();
      open_.pop();
      if (settled_.contains(lead.to)) continue;
      if (lead.way != nullptr) {
        if (spent[lead.to] > kFramesForStation) continue;
        const std::int64_t before = map_.search.frames;
        Tightest flight = measure(lead.from, lead.to, *std::exchange(lead.way, nullptr));
        spent[lead.to] += map_.search.frames - before;
        if (flight.frames < lead.bound.frames) lead.bound = std::move(flight);
        lead.rank = 0;
        open_.push(std::move(lead));
        continue;
      }
      settle(lead.to, lead.bound);
      if (lead.to.kind != Kind::landmark) continue;
      if (lead.bound.frames < easy_) found[lead.to.index] = lead.bound;
      --left;
    }
    return found;
  }

 private:
  using Kind = Station::Kind;
  /// A route to a place. While it has a `way`, that last flight is yet to be measured.
  struct Lead {
    bool operator<(const Lead& other) const {
      return std::tie(bound.frames, other.rank, other.order) <
             std::tie(other.bound.frames, rank, order);
    }

    Tightest bound{};
    std::size_t rank = 0;
    std::size_t order = 0;
    Station from{};
    Station to{};
    const Way* way = nullptr;
  };

  void settle(const Station& place, const Tightest& bound) {
    settled_.insert(place);
    for (auto& [to, ways] : graph_.ways[place]) {
      if (settled_.contains(to)) continue;
      if (std::ranges::any_of(ways, [](const Way& way) { return way.frame - way.takeoff <= 1; })) {
        open_.push({bound, 0, ++leads_, place, to});
        continue;
      }
      std::ranges::stable_sort(ways, {}, &Way::turns);
      // The plainest first, and then from all over the list.
      const std::size_t tried = std::min(kWaysOfPair, ways.size());
      for (std::size_t i = 0; i < tried; ++i) {
        const Way& way = ways[i + (ways.size() - tried) * i * i / (tried * tried)];
        open_.push({bound, 1 + i + way.turns, ++leads_, place, to, &way});
      }
    }
  }

  bool is_at(const Station& place, const State& state) {
    if (place.kind == Kind::landmark) {
      map_.subject().landmarks.find(state, met_);
      return std::ranges::count(met_, place.index) > 0;
    }
    const std::optional<Ground::Footing> feet = map_.footing(state);
    return place.kind == Kind::ledge && feet && map_.keys(state) == place.keys &&
           graph_.ledges.beside(feet->key, {feet->feet, feet->feet}) == place.index;
  }

  /// Early enough for a press to come a whole window sooner, and for a stop to be part of it.
  [[nodiscard]] const Stand& start_of_run_up(const Way& way) const {
    const Chart& chart = map_.chart;
    const Vec3 last = chart.stand_before(way.link, way.takeoff).pos;
    const Stand* stand = &chart.stand_before(way.link, way.takeoff - easy_);
    while (stand->node != 0 && way.takeoff - stand->frame < 4 * std::int64_t{easy_} &&
           distance(stand->pos, last) < map_.search.survey.speed * kEasyWindow / 2)
      stand = &chart.stand_before(chart.links[stand->node], stand->frame - 1);
    return *stand;
  }

  Tightest measure(const Station& from, const Station& to, const Way& way) {
    const Subject& subject = map_.subject();
    const Stand& stand = start_of_run_up(way);
    const auto arrives = [&](State& state) {
      return is_at(to, state) && !subject.ends_route(state);
    };
    return Flight({subject, unpack(subject.setup, stand.state), arrives, map_.search.frames},
                  map_.chart.route(way.link, stand.node), easy_)
        .measure([&](const State& state) { return is_at(from, state) || hangs_by(from, state); });
  }

  /// Whether it could rest here, on a ladder that it could have walked to.
  bool hangs_by(const Station& station, const State& now) {
    if (station.kind != Kind::ledge) return false;
    const Subject& subject = map_.subject();
    const Box& feet = graph_.ledges.all()[station.index].whole.feet;
    const Box body = subject.collider->starting_bounds();
    if (!subject.landmarks.is_on_ladder(
            now, Box{feet.min + body.min, feet.max + body.max}.grown(map_.ground().scale().slack)))
      return false;
    State state = now;
    subject.hold(0, state);
    map_.search.frames += play_step(subject.model(), state);
    const Vec3 pos = state.get(subject.actor->body.pos);
    map_.search.frames += play_step(subject.model(), state);
    return state.get(subject.actor->body.pos) == pos;
  }

  Map& map_;
  LedgeGraph graph_;
  std::uint32_t easy_;
  std::priority_queue<Lead> open_;
  std::set<Station> settled_;
  std::size_t leads_ = 0;
  std::vector<std::uint32_t> met_;
};

}  // namespace

std::vector<std::optional<Tightest>> find_tightest(Map& map) { return EasiestRoutes(map).find(); }

}  // namespace feelbench::reach
