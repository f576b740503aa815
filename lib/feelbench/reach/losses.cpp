#include "feelbench/reach/losses.hpp"

#include <algorithm>
#include <set>

namespace feelbench::reach {
namespace {

/// Boxes along a leg, with room for a longer run-up and another arc.
void add_corridor(const Leg& leg, const Map& map, std::vector<Box>& windows) {
  const Resolution coarse(map.subject(), map.search.survey, map.search.first_hold());
  const std::size_t stride = 2 * static_cast<std::size_t>(coarse.hold);
  for (std::size_t i = 0; i < leg.path.size(); i += stride) {
    Box box{leg.path[i], leg.path[i]};
    for (const Vec3 point :
         std::span(leg.path).subspan(i, std::min(stride + 1, leg.path.size() - i)))
      box = box.joined({point, point});
    windows.push_back(box.grown(coarse.cell));
  }
}

/// Up to its nearest point, in short stretches, so that a search can branch off all along it.
Route in_pieces(const Attempt& made) {
  constexpr std::uint32_t kPiece = 4;
  Route pieces;
  std::size_t left = made.frames;
  for (Stretch stretch : made.route) {
    while (left > 0 && stretch.frames > 0) {
      const auto frames =
          static_cast<std::uint32_t>(std::min<std::size_t>({kPiece, stretch.frames, left}));
      pieces.push_back({stretch.action, frames});
      stretch.frames -= frames;
      left -= frames;
    }
  }
  return pieces;
}

/// A loss, and the test of whether it has been found.
struct Sought {
  Loss loss;
  std::function<bool()> is_found;
};

std::vector<Sought> list_sought(const Map& old, const Map& other, const Ledges& missing) {
  std::vector<Sought> all;
  for (const Ledge& ledge : missing.all()) {
    const auto has = [&other](const Ground::Entry* patch) { return other.ground().has(*patch); };
    all.push_back({loss_of(ledge.whole.feet, ledge.whole.way, old, other),
                   [&ledge, has] { return std::ranges::any_of(ledge.patches, has); }});
  }
  for (const std::uint32_t i : unvisited(old, other)) {
    const auto& [name, area] = old.subject().landmarks.listed()[i];
    const std::uint32_t same = other.subject().landmarks.index_of(name).value_or(0);
    all.push_back({loss_of(area, old.chart.findings.way_to(i).value_or(Way{}), old, other),
                   [&other, same] { return other.chart.findings.way_to(same).has_value(); }});
  }
  std::ranges::stable_sort(all, {}, [](const Sought& sought) { return sought.loss.way.frame; });
  return all;
}

/// Of the patches in a box.
std::size_t count_ground(const Map& map, const Box& box) {
  return static_cast<std::size_t>(std::ranges::count_if(
      map.ground().patches(), [&](const auto& entry) { return box.meets(entry.second.feet); }));
}

bool has_hazard(const Subject& subject, const Box& box) {
  const World& world = *subject.model().world;
  const ShapeSet& triggers = world.triggers();
  const Tags hazard = world.find_tag("hazard");
  return any_shape_in(triggers, box, [&](ShapeId id) { return (triggers[id].tags & hazard) != 0; });
}

/// Searches round areas, and again only if one has new ground near it.
class Vicinities {
 public:
  explicit Vicinities(Map& map) : map_(map) {}

  bool seek(const Box& area, const std::function<bool()>& is_found, std::int64_t budget) {
    const Box window = map_.vicinity(area);
    const std::size_t near = count_ground(map_, window);
    if (near == 0 || std::ranges::count(failed_, std::pair(area, near)) > 0) return false;
    const bool found = map_.aim(
        {.target = Trail(area), .has_arrived = is_found, .budget = budget, .windows = {window}});
    if (!found) failed_.emplace_back(area, count_ground(map_, window));
    return found;
  }

 private:
  Map& map_;
  std::vector<std::pair<Box, std::size_t>> failed_;
};

}  // namespace

std::vector<std::uint32_t> unvisited(const Map& old, const Map& other) {
  std::vector<std::uint32_t> found;
  const auto& listed = old.subject().landmarks.listed();
  for (std::uint32_t i = 0; i < listed.size(); ++i) {
    const std::optional<std::uint32_t> same = other.subject().landmarks.index_of(listed[i].name);
    if (old.chart.findings.way_to(i) && same && !other.chart.findings.way_to(*same))
      found.push_back(i);
  }
  return found;
}

Loss loss_of(const Box& area, const Way& way, const Map& old, const Map& other) {
  const std::set<std::uint64_t> keys = other.all_keys();
  const auto is_shared = [&](const Spot& spot) {
    return !spot.place || (other.ground().has(*old.ground().patches().find(*spot.place)) &&
                           keys.contains(spot.keys));
  };
  const Stand* stand = &old.chart.stand_before(way.link, way.frame);
  while (!is_shared(stand->spot))
    stand = &old.chart.stand_before(old.chart.links[stand->node], stand->frame);
  return {area, way, stand};
}

bool seek_along(const Leg& leg, const Map& old, Map& other, Aim aim) {
  if (const auto made = retry(leg, old, other, aim.goes_on))
    aim.routes.emplace_back(made->stand, in_pieces(*made));
  add_corridor(leg, other, aim.windows);
  aim.target = Trail(leg.target, leg.path);
  aim.fineness = 4;
  return other.aim(aim);
}

bool seek_losses(Map& old, Map& other, Effort effort) {
  std::set<std::uint32_t> legs_tried;
  Vicinities vicinities(other);
  for (bool grew = false; !other.search.is_cut_short(); grew = true) {
    const Ground absent = old.ground().without(other.ground());
    const Ledges missing(absent);
    const std::vector<Sought> all = list_sought(old, other, missing);
    const auto is_near = [&](const Sought& sought) {
      return count_ground(other, other.vicinity(sought.loss.area)) > 0;
    };
    const std::int64_t budget =
        other.budget_for(2 * static_cast<std::size_t>(std::ranges::count_if(all, is_near)));
    const auto is_found_along = [&](const Sought& sought) {
      if (!legs_tried.insert(leg_number(old.chart, sought.loss)).second) return false;
      const Leg leg = missing_leg(old, sought.loss, missing);
      if (effort == Effort::replays && retry(leg, old, other).value_or(Attempt{}).miss > 0)
        return false;
      const auto lands = [&] {
        return std::ranges::any_of(all, [&](const Sought& one) {
          return (&one == &sought || one.loss.area == leg.target) && one.is_found();
        });
      };
      return seek_along(leg, old, other,
                        {.target = Trail(), .has_arrived = lands, .budget = budget});
    };
    const auto is_found_around = [&](const Sought& sought) {
      return effort == Effort::searches &&
             vicinities.seek(sought.loss.area, sought.is_found, budget);
    };
    const auto is_found = [](const Sought& sought) { return sought.is_found(); };
    if (std::ranges::none_of(all, is_found_along) && std::ranges::none_of(all, is_found_around) &&
        std::ranges::none_of(all, is_found))
      return grew;
  }
  return false;
}

void seek_prospects(Map& map, bool by_hazards) {
  Vicinities vicinities(map);
  for (bool found = true; found && !map.search.is_cut_short();) {
    std::vector<Prospects::Group> left = map.prospects.left();
    std::erase_if(left, [&](const auto& group) {
      const Box window = map.vicinity(group.area);
      return count_ground(map, window) == 0 || (by_hazards && !has_hazard(map.subject(), window));
    });
    found = std::ranges::any_of(left, [&](const Prospects::Group& group) {
      return vicinities.seek(group.area, group.is_reached, map.budget_for(2 * left.size()));
    });
  }
}

}  // namespace feelbench::reach
