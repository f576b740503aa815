#include "feelbench/grid/navigation_route.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/grid/path/astar.hpp"

namespace feelbench {
namespace {

/// An actor gives another this many of its own steps' time to get out of the way.
constexpr int kPatienceSteps = 3;
/// Of actors who wait for one another, and are noticed to.
constexpr int kLongestRing = 16;

bool side_by_side(Cell a, Cell b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y) == 1; }

}  // namespace

RouteFollower::RouteFollower(Actor& actor, int id, const Grid& grid,
                             const std::deque<RouteFollower>& crowd, Layout& layout)
    : actor_(actor),
      mover_(*actor.components.find<GridMover>()),
      grid_(grid),
      crowd_(crowd),
      id_(id),
      journey_(layout.block<Journey>()),
      active_(layout.number(actor.name + ".path.active")),
      remaining_(layout.number(actor.name + ".path.remaining")),
      goal_(layout.vector(actor.name + ".path.goal", {}, {}, 2)),
      events_{actor.machine.event("arrived"), actor.machine.event("no_route"),
              actor.machine.event("path_blocked")} {}

void RouteFollower::reserve() const {
  if (finder_) path::thread_workspace(finder_->map());
}

void RouteFollower::go_to(State& state, Destination destination) const {
  Journey& journey = state[journey_];
  if (!state.flag(active_) || journey.ordered != destination) {
    journey = {};
    journey.ordered = destination;
    const std::optional<Cell> shore = shore_of(state, destination);
    journey.destination = shore ? Destination{.cell = *shore, .exact = 1} : destination;
    state[active_] = 1;
  }
  journey.fresh = 1;
}

std::optional<Cell> RouteFollower::shore_of(const State& state, Destination node) const {
  if (node.range == 0) return std::nullopt;
  const Cell at = mover_.walk(state).to;
  const auto reachable = [&](Cell cell) {
    return grid_.contains(cell) && finder_->map().connected(at, cell);
  };
  const Vec3 pos = state.get({node.follows});
  const Cell middle = grid_.cell_at(pos);
  if (reachable(middle)) return std::nullopt;
  for (int side = 0; side < 8 && !grid_.is_open(middle); side += 2) {
    if (reachable(stepped(middle, side))) return std::nullopt;
  }

  const double range = state[node.range];
  const double side = std::min(grid_.placement.cell_width, grid_.placement.cell_height);
  const int span = static_cast<int>(std::min(range / side + 1, 1e8));
  const Cell last{std::min(middle.x + span, grid_.width() - 1),
                  std::min(middle.y + span, grid_.height() - 1)};
  std::optional<Cell> best;
  std::pair<double, path::Cost> least{range, path::kUnreached};
  for (int y = std::max(middle.y - span, 0); y <= last.y; ++y) {
    for (int x = std::max(middle.x - span, 0); x <= last.x; ++x) {
      const Cell cell{x, y};
      const std::pair gaps{distance(grid_.centre(cell), pos), finder_->map().estimate(cell - at)};
      if (gaps >= least || !reachable(cell)) continue;
      best = cell;
      least = gaps;
    }
  }
  return best;
}

void RouteFollower::stop(State& state) const { finish(state, kNothing); }

void RouteFollower::overrule(State& state) const {
  // An order given in the same frame as a press wins.
  if (state[journey_].fresh == 0) stop(state);
}

int RouteFollower::finish(State& state, Report report) const {
  state[active_] = state[remaining_] = 0;
  state[journey_].report = report;
  return kNoDirection;
}

void RouteFollower::report(State& state) const {
  state[journey_].fresh = 0;
  const Report report = std::exchange(state[journey_].report, kNothing);
  if (report != kNothing) actor_.machine.dispatch(state, events_[report]);
}

int RouteFollower::steer(State& state, Cell at) const {
  if (!state.flag(active_)) return kNoDirection;
  Journey& journey = state[journey_];
  const Destination& destination = journey.destination;
  const Cell goal =
      destination.follows == 0 ? destination.cell : grid_.cell_at(state.get({destination.follows}));
  state.set(goal_, {static_cast<double>(goal.x), static_cast<double>(goal.y)});
  if (at == goal) return finish(state, kArrived);
  if (!grid_.contains(goal)) return finish(state, kNoRoute);
  journey.waits_for = kNobody;
  if (const int direction = keep_aside(state, at); direction != kNoDirection) return direction;
  follow(state, at, goal);
  if (side_by_side(at, goal)) {
    if (!grid_.is_open(goal)) return finish(state, kArrived);
    if (const std::optional<int> holder = mover_.holder(state, goal)) {
      return destination.exact != 0 ? wait_or_make_way(state, at, *holder)
                                    : finish(state, kArrived);
    }
  }
  if (journey.next == journey.count && !(journey.detour != 0 && plan(state, at, goal, true)) &&
      !plan(state, at, goal, false)) {
    return finish(state, kNoRoute);
  }
  const int direction = direction_towards(journey.corners[journey.next] - at);
  const std::optional<int> blocker = mover_.blocker(state, at, direction);
  return blocker ? wait_or_go_round(state, at, *blocker) : direction;
}

void RouteFollower::follow(State& state, Cell at, Cell goal) const {
  Journey& journey = state[journey_];
  if (at != journey.at) journey.waits = 0;
  if (at != journey.at && journey.next < journey.count) {
    const int direction = direction_towards(journey.corners[journey.next] - journey.at);
    state[remaining_] = std::max(state[remaining_] - step_length(direction), 0.0);
    if (at != stepped(journey.at, direction)) {
      journey.next = journey.count;
    } else if (at == journey.corners[journey.next]) {
      ++journey.next;
    }
  }
  if (goal != journey.goal) journey.next = journey.count;
  journey.at = at;
  journey.goal = goal;
}

bool RouteFollower::plan(State& state, Cell at, Cell goal, bool detour) const {
  const path::SearchMap& map = finder_->map();
  path::Workspace& workspace = path::thread_workspace(map);
  // Those who are walking elsewhere will have moved on.
  const auto in_the_way = [&](Cell cell) {
    const std::optional<int> holder = mover_.holder(state, cell);
    const bool near = std::abs(cell.x - at.x) <= 2 && std::abs(cell.y - at.y) <= 2;
    return holder && (near || !crowd_[*holder].mover_.walk(state).stepping());
  };
  double best = kInfinity;
  const auto try_end = [&](Cell end) {
    if (!grid_.is_open(end) || map.to_steps(map.estimate(end - at)) >= best) return;
    const path::Route& route = detour ? path::astar_around(map, at, end, in_the_way, workspace)
                                      : finder_->find(at, end, workspace);
    if (route.cost >= best) return;
    best = route.cost;
    keep(state, route, detour);
  };
  const auto try_sides = [&](bool taken) {
    for (int side = 0; side < 8; side += 2) {
      const Cell end = stepped(goal, side);
      if (mover_.holder(state, end).has_value() == taken) try_end(end);
    }
  };
  if (grid_.is_open(goal) && !mover_.holder(state, goal)) {
    try_end(goal);
  } else {
    try_sides(false);
    // With no side free it walks up to one, and waits its turn.
    if (best == kInfinity && !detour) try_sides(true);
  }
  return best != kInfinity;
}

void RouteFollower::keep(State& state, const path::Route& route, bool detour) const {
  Journey& journey = state[journey_];
  journey.next = 0;
  journey.count = std::min(static_cast<int>(route.corners.size()) - 1, kKeptCorners);
  std::copy_n(route.corners.begin() + 1, journey.count, journey.corners.begin());
  journey.detour = static_cast<int>(detour);
  state[remaining_] = route.length;
}

int RouteFollower::wait(State& state, int blocker) const {
  Journey& journey = state[journey_];
  journey.waits_for = blocker;
  if (journey.waits == 0) {
    journey.waits = 1;
    journey.waited_from = mover_.walk(state).tally.blocked_seconds;
    journey.report = kBlocked;
  }
  return kWait;
}

int RouteFollower::wait_or_go_round(State& state, Cell at, int blocker) const {
  Journey& journey = state[journey_];
  wait(state, blocker);
  // Of two who meet, the first by name gives way. If both did, each would step into the other's way
  // again.
  const RouteFollower& other = crowd_[blocker];
  const bool stays =
      !other.mover_.walk(state).stepping() && (id_ < blocker || !state.flag(other.active_));
  const double blocked = mover_.walk(state).tally.blocked_seconds;
  const bool waited_enough =
      blocked - journey.waited_from >= mover_.seconds_for(state, kPatienceSteps);
  if (!(stays && journey.waits == 1) && !waited_enough) return kWait;
  ++journey.waits;
  journey.waited_from = blocked;
  if (!plan(state, at, journey.goal, true)) return wait_or_make_way(state, at, blocker);
  journey.waits_for = kNobody;
  const int direction = direction_towards(journey.corners[0] - at);
  return mover_.blocker(state, at, direction) ? kWait : direction;
}

int RouteFollower::wait_or_make_way(State& state, Cell at, int blocker) const {
  wait(state, blocker);
  if (!must_make_way(state)) return kWait;
  Journey& journey = state[journey_];
  // To either side if it can, and else back.
  const int ahead = direction_towards(crowd_[blocker].mover_.walk(state).from - at) & ~1;
  for (const int eighths : {2, 6, 4, 0}) {
    if (!mover_.is_clear(state, at, turned(ahead, eighths))) continue;
    journey.waits_for = kNobody;
    return journey.aside = turned(ahead, eighths);
  }
  journey.cornered = 1;
  return kWait;
}

bool RouteFollower::must_make_way(const State& state) const {
  if (state[journey_].cornered != 0) return false;
  int next = state[journey_].waits_for;
  for (int length = 1; length < kLongestRing && next != id_; ++length) {
    if (next == kNobody || !state.flag(crowd_[next].active_)) return false;
    const Journey& other = state[crowd_[next].journey_];
    if (next < id_ && other.cornered == 0) return false;
    next = other.waits_for;
  }
  return next == id_;
}

int RouteFollower::keep_aside(State& state, Cell at) const {
  Journey& journey = state[journey_];
  const double blocked = mover_.walk(state).tally.blocked_seconds;
  if (journey.aside != kNoDirection) {
    if (at == journey.at && mover_.is_clear(state, at, journey.aside)) return journey.aside;
    journey.aside = kNoDirection;
    journey.resumes_at = blocked + mover_.seconds_for(state, 1);
  }
  return blocked < journey.resumes_at ? kWait : kNoDirection;
}

}  // namespace feelbench
