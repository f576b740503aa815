#include "feelbench/reach/traps.hpp"

#include <algorithm>
#include <deque>

#include "feelbench/reach/ledge_graph.hpp"
#include "feelbench/reach/losses.hpp"

namespace feelbench::reach {
namespace {

using Stations = std::set<Station>;

/// One map's graph. A map shows only some flights between ledges that it has reached anyway, so
/// the absence of one counts only after a search for it.
class Side {
 public:
  explicit Side(Map& searched) : map(searched), graph(searched) {
    for (const Stand& stand : map.chart.stands) {
      const std::optional<Station> station = graph.station_of(stand.spot);
      if (!station || station->kind != Station::Kind::ledge) continue;
      const auto known = firsts_.try_emplace(station->index, stand.frame, *station).first;
      known->second = std::min(known->second, {stand.frame, *station});
    }
  }

  /// With the keys that a player first comes there with.
  [[nodiscard]] std::optional<Station> first_on(std::size_t ledge) const {
    const auto found = firsts_.find(ledge);
    return found == firsts_.end() ? std::nullopt : std::optional(found->second.second);
  }
  [[nodiscard]] const Box& area_of(std::size_t ledge) const {
    return graph.ledges.all()[ledge].whole.feet;
  }

  /// For a search that starts within some stations and ends once it has left them.
  [[nodiscard]] Aim out_of(const Stations& inside, std::size_t ledge) const {
    const auto is_inside = [this, &inside](const Spot& spot) {
      const std::optional<Station> station = graph.station_of(spot);
      return station && inside.contains(*station);
    };
    const auto left = std::make_shared<bool>(false);
    return {.target = Trail(area_of(ledge)),
            .has_arrived = [left] { return *left; },
            .goes_on = is_inside,
            .landed =
                [this, left, is_inside](const Spot& from, const Spot& to) {
                  *left = *left || (is_inside(from) && !is_inside(to) && graph.station_of(to));
                },
            .budget = map.budget_for(kUsualAims)};
  }

  /// Looks for a flight from some stations to each ledge beside them. Returns whether one is found.
  bool seek_way_out(const Stations& inside) {
    std::set<std::size_t> own;
    for (const Station& station : inside) own.insert(station.index);
    for (std::size_t ledge = 0; ledge < graph.ledges.all().size(); ++ledge) {
      const Box window = map.vicinity(area_of(ledge));
      const auto is_untried = [&](const Station& station) {
        return window.meets(area_of(station.index)) && !failed_.contains({station, ledge});
      };
      if (own.contains(ledge) || std::ranges::none_of(inside, is_untried)) continue;
      Aim aim = out_of(inside, ledge);
      aim.windows = {window};
      aim.fineness = 1;
      if (map.aim(aim)) {
        graph.refresh();
        return true;
      }
      for (const Station& station : inside) {
        if (is_untried(station)) failed_.emplace(station, ledge);
      }
    }
    return false;
  }

  Map& map;
  LedgeGraph graph;

 private:
  static constexpr std::size_t kUsualAims = 8;

  std::map<std::size_t, std::pair<std::int64_t, Station>> firsts_;
  std::set<std::pair<Station, std::size_t>> failed_;
};

class TrapFinder {
 public:
  TrapFinder(Map& before, Map& after)
      : before_(before),
        after_(after),
        now_(before_.graph.ledges.all().size()),
        once_(after_.graph.ledges.all().size()) {
    for (const auto& [key, patch] : after.ground().patches()) {
      const std::optional<std::size_t> old = before_.graph.ledges.beside(key, patch.feet);
      const std::optional<std::size_t> now = after_.graph.ledges.of(key);
      if (!old || !now) continue;
      now_[*old].insert(*now);
      once_[*now] = old;
    }
  }

  std::vector<Trap> find() {
    std::vector<Trap> traps;
    for (std::size_t ledge = 0; ledge < once_.size(); ++ledge) {
      const std::optional<Station> now = after_.first_on(ledge);
      const std::optional<std::size_t> old = once_[ledge];
      const std::optional<Station> once = old ? before_.first_on(*old) : std::nullopt;
      const std::optional<std::size_t> cut_off = now && once ? judge(*once, *now) : std::nullopt;
      if (before_.map.search.is_cut_short() || after_.map.search.is_cut_short()) break;
      if (cut_off) traps.push_back({after_.graph.ledges.all()[ledge], after_.area_of(*cut_off)});
    }
    return traps;
  }

 private:
  /// A flight of the old map to a ledge that is now out of reach from there.
  struct Exit {
    std::size_t old_ledge;
    std::size_t ledge;
    Way way;
  };

  /// The ledge that is cut off, if any.
  std::optional<std::size_t> judge(const Station& once, const Station& now) {
    for (;;) {
      const Stations inside = after_.graph.onward(now);
      if (const auto known = verdicts_.find(inside); known != verdicts_.end()) return known->second;
      const std::vector<Exit> exits = find_exits(once, inside);
      if (exits.empty()) {
        if (before_.seek_way_out(before_.graph.onward(once))) continue;
        return verdicts_[inside];
      }
      const auto still_works = [&](const Exit& exit) { return retake(exit, inside); };
      if (after_.seek_way_out(inside) || std::ranges::any_of(exits, still_works)) continue;
      return verdicts_[inside] = exits[0].ledge;
    }
  }

  /// The nearest first.
  [[nodiscard]] std::vector<Exit> find_exits(const Station& once, const Stations& inside) const {
    std::set<std::size_t> own;
    for (const Station& station : inside) own.insert(station.index);
    std::vector<Exit> exits;
    Stations seen{once};
    for (std::deque<Station> open{once}; !open.empty(); open.pop_front()) {
      const auto leaving = before_.graph.ways.find(open.front());
      if (leaving == before_.graph.ways.end()) continue;
      for (const auto& [to, ways] : leaving->second) {
        if (to.kind != Station::Kind::ledge || !seen.insert(to).second) continue;
        const std::set<std::size_t>& parts = now_[to.index];
        const auto is_own = [&](std::size_t part) { return own.contains(part); };
        if (parts.empty() || std::ranges::any_of(parts, is_own)) {
          open.push_back(to);
        } else {
          exits.push_back({to.index, *parts.begin(), std::ranges::min(ways, {}, &Way::turns)});
        }
      }
    }
    return exits;
  }

  /// Whether a search along an old flight gets out.
  bool retake(const Exit& exit, const Stations& inside) {
    if (!retaken_.emplace(exit.way.link.parent, exit.ledge).second) return false;
    Ground target(before_.map.ground().scale());
    for (const Ground::Entry* patch : before_.graph.ledges.all()[exit.old_ledge].patches)
      target.add(patch->first, patch->second);
    const Loss loss{before_.area_of(exit.old_ledge), exit.way,
                    &before_.map.chart.stand_before(exit.way.link, exit.way.takeoff)};
    const Leg leg = missing_leg(before_.map, loss, Ledges(target));
    if (!seek_along(leg, before_.map, after_.map, after_.out_of(inside, exit.ledge))) return false;
    after_.graph.refresh();
    return true;
  }

  Side before_;
  Side after_;
  std::vector<std::set<std::size_t>> now_;        ///< By old ledge, what is left of it.
  std::vector<std::optional<std::size_t>> once_;  ///< By ledge, the old one that it was part of.
  std::map<Stations, std::optional<std::size_t>> verdicts_;
  std::set<std::pair<std::uint32_t, std::size_t>> retaken_;
};

}  // namespace

std::vector<Trap> find_traps(Map& before, Map& after) { return TrapFinder(before, after).find(); }

}  // namespace feelbench::reach
