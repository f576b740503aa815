#include "feelbench/reach/old_route.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/base/random.hpp"
#include "feelbench/reach/errand.hpp"

namespace feelbench::reach {
namespace {

constexpr double kRunUpTime = 0.25;
/// A slower actor needs longer than the old route took.
constexpr double kOvertime = 0.4;
constexpr std::size_t kStandsTried = 24;
constexpr std::size_t kTriesImproved = 3;
constexpr std::int64_t kFramesForLeg = 5'000;
constexpr std::int64_t kFramesForNearMiss = 25'000;

Attempt attempt(const Leg& leg, Map& map, const Stand& stand, Route route) {
  const Subject& subject = map.subject();
  Attempt made{&stand, route, {stand.pos}};
  const Box body = subject.collider->starting_bounds();
  const Box target =
      leg.lands ? leg.target : Box{leg.target.min - body.max, leg.target.max - body.min};
  // It makes for a place well on the ledge, since a landing on the very edge may not hold.
  const Vec3 inset = lowest_parts(target.size(), {body.size().x, 0, body.size().z}) / 2;
  const Trail trail(target.grown(-inset), leg.path);
  std::optional<Ground::Footing> footing;
  const auto arrives = [&](State& state) {
    const Vec3 feet = made.path.emplace_back(state.get(subject.actor->body.pos));
    const auto before = std::exchange(footing, map.footing(state));
    const bool stands = before && footing && map.ground().is_steady(*before, *footing);
    const double gap = distance_from(target, feet);
    const bool is_there = leg.lands ? stands && gap <= map.ground().scale().slack : gap == 0;
    const double miss = is_there ? 0 : trail.way_left(feet) + 1e-9;
    if (miss < made.miss) {
      made.miss = miss;
      made.frames = made.path.size() - 1;
    }
    if (gap < made.distance) {
      made.distance = gap;
      made.nearest = feet;
    }
    return is_there;
  };
  Errand{subject, unpack(subject.setup, stand.state), arrives, map.search.frames}.is_done_by(route);
  made.path.resize(std::min(made.path.size(), made.frames + subject.frames_in(kOvertime)));
  return made;
}

/// Makes each stretch longer and shorter, with and without moving the presses after it.
bool improve(Attempt& best, const Leg& leg, Map& map) {
  const double before = best.miss;
  for (std::size_t i = 0; i + 1 < best.route.size() && best.miss > 0; ++i) {
    for (const int shift : {4, -4, 2, -2, 1, -1}) {
      for (const int given_back : {0, shift}) {
        Route route = best.route;
        if (!move_change(route, i + 1, shift, given_back)) continue;
        Attempt made = attempt(leg, map, *best.stand, std::move(route));
        if (made.miss < best.miss) best = std::move(made);
      }
    }
  }
  return best.miss < before && best.miss > 0;
}

/// Moves several presses at once, at random. A body that is pressed against the ledge's side comes
/// no nearer by any one move, so tries that are just as near are taken too.
void shake(Attempt& best, const Leg& leg, Map& map) {
  Random random(1);
  const std::int64_t limit = map.search.frames + kFramesForNearMiss;
  Attempt base = best;
  // Empty steps each way come first, so that it can also start from a little to one side.
  for (const Lever& lever : map.subject().levers) {
    if (map.subject().controls[lever.control].is_button || lever.axis != 0) continue;
    for (const std::uint32_t action : lever.others[0])
      base.route.insert(base.route.begin(), {action, 0});
  }
  while (best.miss > 0 && base.route.size() > 1 && map.search.frames++ < limit) {
    Route route = base.route;
    for (std::uint64_t left = 1 + random.below(3); left > 0; --left) {
      const int shift = static_cast<int>(random.below(13)) - 6;
      move_change(route, 1 + random.below(route.size() - 1), shift,
                  random.below(2) == 0 ? 0 : shift);
    }
    Attempt made = attempt(leg, map, *base.stand, std::move(route));
    if (made.miss < best.miss) best = made;
    if (made.miss < best.miss + map.ground().scale().slack) base = std::move(made);
  }
}

}  // namespace

std::uint32_t leg_number(const Chart& chart, const Loss& loss) {
  std::uint32_t after = loss.way.link.parent;
  for (const Stand* at = &chart.stand_before(loss.way.link, loss.way.frame); at != loss.shared;
       at = &chart.stand_before(chart.links[at->node], at->frame))
    after = at->node;
  return after;
}

Leg missing_leg(Map& old, const Loss& loss, const Ledges& missing) {
  const Subject& subject = old.subject();
  const Way& way = loss.way;
  const Box& area = loss.area;
  const Stand& shared = *loss.shared;
  const Stand& stand = old.chart.stand_before(old.chart.links[shared.node],
                                              shared.frame - subject.frames_in(kRunUpTime));
  // A run-up from other ground could not be played in the other map.
  const bool runs_up = std::abs(stand.pos.y - shared.pos.y) <= old.ground().scale().step &&
                       stand.spot.keys == shared.spot.keys;
  Leg leg{.stand = runs_up ? &stand : &shared, .target = area};
  leg.route = old.chart.route(way.link, leg.stand->node);

  std::optional<std::size_t> landed;
  const auto arrives = [&](State& state) {
    const Vec3 pos = leg.path.emplace_back(state.get(subject.actor->body.pos));
    const std::optional<Ground::Footing> feet = old.footing(state);
    const std::optional<std::size_t> ledge = feet ? missing.of(feet->key) : std::nullopt;
    if (feet && !ledge) leg.takeoff = pos;
    if (ledge && ledge == landed.value_or(*ledge)) {
      landed = ledge;
      leg.lands = true;
      leg.target = feet->key.carrier == kNoShape ? missing.all()[*ledge].whole.feet : Box{pos, pos};
      return true;
    }
    return !landed && state.moment.frame >= way.frame &&
           subject.collider->bounds(state, pos).meets(area);
  };
  Errand errand{subject, unpack(subject.setup, leg.stand->state), arrives, old.search.frames};
  errand.is_done_by(leg.route);
  if (landed) leg.route = errand.tidy(leg.route, kFramesForLeg);
  leg.path = {leg.stand->pos};
  leg.takeoff = leg.stand->pos;
  errand.is_done_by(leg.route);
  leg.route = joined(leg.route);
  return leg;
}

std::optional<Attempt> retry(const Leg& leg, const Map& old, Map& other,
                             const std::function<bool(const Spot&)>& allows) {
  const auto names = [](const Subject& subject) {
    std::vector<std::string> all;
    for (const Control& control : subject.controls) all.push_back(control.name);
    return all;
  };
  if (leg.route.empty() || old.subject().actions != other.subject().actions ||
      names(old.subject()) != names(other.subject()))
    return std::nullopt;

  std::vector<const Stand*> stands;
  for (const Stand& stand : other.chart.stands) {
    if (!allows || allows(stand.spot)) stands.push_back(&stand);
  }
  const auto unlike = [&](const Stand* stand) {
    const Vec3 faster = stand->vel - leg.stand->vel;
    return std::tuple(
        stand->spot.keys != leg.stand->spot.keys,
        distance(stand->pos, leg.stand->pos) + length({faster.x, 0, faster.z}) * kRunUpTime / 2,
        stand->node);
  };
  const auto tried = std::span(stands).first(std::min(kStandsTried, stands.size()));
  std::ranges::partial_sort(stands, stands.begin() + std::ssize(tried), {}, unlike);

  Route route = leg.route;
  route.back().frames += other.subject().frames_in(kOvertime);
  // A first stretch that is empty lets the run-up grow or the first press wait.
  route.insert(route.begin(), {old.chart.links[leg.stand->node].stretch.action, 0});
  std::vector<Attempt> tries;
  for (const Stand* stand : tried) tries.push_back(attempt(leg, other, *stand, route));
  std::ranges::stable_sort(tries, {}, &Attempt::miss);
  Attempt best;
  for (Attempt& made : std::span(tries).first(std::min(kTriesImproved, tries.size()))) {
    const std::int64_t limit = other.search.frames + kFramesForLeg;
    while (other.search.frames < limit && improve(made, leg, other)) {
    }
    if (made.miss < best.miss) best = std::move(made);
    if (best.miss == 0) break;
  }
  if (best.distance < other.ground().scale().slack) shake(best, leg, other);
  return best.stand != nullptr ? std::optional(std::move(best)) : std::nullopt;
}

}  // namespace feelbench::reach
