#include "feelbench/reach/map.hpp"

#include <algorithm>

namespace feelbench::reach {
namespace {

/// A finer pass follows one that simulated fewer frames than this.
constexpr std::int64_t kCheapSelectivePass = 100'000;
constexpr std::int64_t kCheapPassInDoubt = 250'000;
/// In frames: what aimed passes may take together in a small map, and the limits for one.
constexpr std::int64_t kAllAims = 400'000;
constexpr std::int64_t kLeastAim = 30'000;
constexpr std::int64_t kMostAim = 200'000;
/// A flight with more changes of input may be a climb along walls.
constexpr std::uint32_t kTurnsOfLeap = 3;

Resolution resolution_of(const Search& search, int hold) {
  return {search.subject, search.survey, hold, search.subject.settings().hold == 0};
}

}  // namespace

Ground::Scale ground_scale(const Search& search) {
  return Ground::scale_for(search.subject, search.survey,
                           resolution_of(search, search.first_hold()).cell.x);
}

Map::Map(Search& shared, const Ground::Scale& scale)
    : search(shared),
      chart(shared.subject, scale),
      prospects(shared.subject, shared.survey, chart.findings),
      first(shared, chart, resolution_of(shared, shared.first_hold())),
      hold_(shared.first_hold()) {
  first.prospects = &prospects;
}

std::int64_t Map::run(Traversal& traversal, std::int64_t limit) {
  if (search.is_cut_short()) return 0;
  const std::int64_t before = search.frames;
  const Ending ending = traversal.run(limit);
  const bool is_own_limit = ending == Ending::budget && search.frames < subject().settings().budget;
  if (ending != Ending::reached && !is_own_limit) search.ending = ending;
  return search.frames - before;
}

void Map::sketch() {
  first.plant(chart.stands[0]);
  sketch_cost_ = pass_cost_ = run(first);
  for (const auto& [ends, way] : chart.findings.flights) {
    const auto& [from, to] = ends;
    if (!from.place || !to.place || way.turns > kTurnsOfLeap ||
        from.place->carrier != to.place->carrier)
      continue;
    const Vec3 leap =
        ground().patches().at(*to.place).feet.min - ground().patches().at(*from.place).feet.min;
    if (leap.y >= -ground().scale().step)
      longest_leap_ = std::max(longest_leap_, length({leap.x, 0, leap.z}));
  }
}

Box Map::vicinity(const Box& area) const {
  const Box plain = reach::vicinity(subject(), search.survey, area);
  // With room for coyote time and a run-up.
  const double along = 1.5 * std::max(longest_leap_, area.min.x - plain.min.x);
  return plain.joined(area.grown({along, 0, along}));
}

std::int64_t Map::budget_for(std::size_t passes) const {
  const std::int64_t all = std::max(kAllAims, sketch_cost_ / 4);
  return std::clamp(all / static_cast<std::int64_t>(std::max<std::size_t>(passes, 1)), kLeastAim,
                    kMostAim);
}

void Map::refine(bool is_in_doubt) {
  const int finest = subject().settings().hold;
  const std::int64_t cheap = is_in_doubt ? kCheapPassInDoubt : kCheapSelectivePass;
  while (!search.is_cut_short()) {
    search.resolution = resolution_of(search, hold_);
    if (hold_ <= std::max(finest, 1) || (finest == 0 && pass_cost_ > cheap)) return;
    hold_ = std::max({hold_ / 2, finest, 1});
    Traversal finer(search, chart, resolution_of(search, hold_));
    finer.prospects = &prospects;
    for (std::size_t i = 0, known = chart.stands.size(); i < known; ++i)
      finer.plant(chart.stands[i]);
    pass_cost_ = run(finer);
  }
}

std::set<std::uint64_t> Map::all_keys() const {
  std::set<std::uint64_t> all;
  for (const Stand& stand : chart.stands) all.insert(stand.spot.keys);
  return all;
}

bool Map::aim(const Aim& aim) {
  const std::size_t old_stands = chart.stands.size();
  const std::int64_t limit = search.frames + aim.budget;
  const int hold = std::max(search.first_hold() / aim.fineness, 1);
  Traversal aimed(search, chart, {subject(), search.survey, hold, true});
  aimed.windows = aim.windows;
  aimed.target = aim.target;
  aimed.greed = 1;
  aimed.goes_on = aim.goes_on;
  aimed.landed = aim.landed;
  aimed.has_arrived = aim.has_arrived;
  std::vector<const Stand*> near;
  for (const Stand& stand : chart.stands) {
    const auto has_it = [&](const Box& window) { return window.contains({stand.pos, stand.pos}); };
    if (std::ranges::any_of(aim.windows, has_it) && (!aim.goes_on || aim.goes_on(stand.spot)))
      near.push_back(&stand);
  }
  if (near.empty() && aim.routes.empty()) return false;
  const Ground known = ground();
  std::set<std::uint64_t> known_keys = all_keys();
  for (const auto& [stand, route] : aim.routes) aimed.plant(*stand, route);
  for (const Stand* stand : near) aimed.plant(*stand);
  run(aimed, limit);

  for (std::size_t i = old_stands; i < chart.stands.size(); ++i) {
    const Stand& stand = chart.stands[i];
    const bool is_new = stand.spot.place && !known.has(*ground().patches().find(*stand.spot.place));
    if (is_new || known_keys.insert(stand.spot.keys).second) first.plant(stand, {}, true);
  }
  run(first);
  return aim.has_arrived();
}

}  // namespace feelbench::reach
