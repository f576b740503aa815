#include "feelbench/reach/comparison.hpp"

#include <algorithm>

#include "feelbench/reach/errand.hpp"
#include "feelbench/reach/losses.hpp"
#include "feelbench/reach/report.hpp"
#include "feelbench/reach/solution.hpp"
#include "feelbench/reach/traps.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench::reach {
namespace {

bool has_new_losses(const Map& before, const Ground& known, const Map& after) {
  return !before.ground().without(known).without(after.ground()).patches().empty();
}

/// What one finds by aiming may lead on to more that the other lacks.
void even_out(Map& before, Map& after) {
  for (bool grew = true; grew;) {
    seek_losses(before, after);
    if (!before.ground().without(after.ground()).patches().empty()) after.refine(true);
    const Ground known = before.ground();
    seek_losses(after, before);
    grew = has_new_losses(before, known, after);
  }
}

Json path_report(const std::vector<Vec3>& path, int dims) {
  Json points = Json::list();
  for (const Vec3 point : path) points.push(json_vector(point, dims));
  return points;
}

/// The legs of old routes that no longer work, each listed once.
class Breaks {
 public:
  Breaks(Map& before, Map& after, const Ledges& missing, Json& list)
      : before_(before), after_(after), missing_(missing), list_(list) {}

  /// Adds the old route to something that is lost, and the number of the leg that cuts it off.
  void explain(Json& lost, const Box& area, const Way& way) {
    const Loss loss = loss_of(area, way, before_, after_);
    const Route route = joined(before_.chart.route(loss.way.link));
    lost["route"] = timeline_of(before_.subject(), route);
    const auto [known, is_new] = by_leg_.try_emplace(leg_number(before_.chart, loss));
    if (is_new) known->second = add(missing_leg(before_, loss, missing_));
    lost["break"] = known->second;
  }

 private:
  /// Legs that end at the same place, such as a ledge and a marker on it, are one break.
  std::size_t add(const Leg& leg) {
    const Box body = before_.subject().collider->starting_bounds();
    const Box end =
        leg.lands ? Box{leg.target.min + body.min, leg.target.max + body.max} : leg.target;
    for (const auto& [other, index] : ends_) {
      if (leg.lands ? other == end : other.meets(end)) return index;
    }
    const int dims = before_.subject().model().dims;
    Json& entry = list_.push(Json::object({{"start", json_vector(leg.stand->pos, dims)},
                                           {"input", timeline_of(before_.subject(), leg.route)},
                                           {"takeoff", json_vector(leg.takeoff, dims)},
                                           {"path", path_report(leg.path, dims)},
                                           {"now", Json()}}));
    if (const std::optional<Attempt> made = retry(leg, before_, after_)) {
      entry["now"] = Json::object({{"distance", made->distance},
                                   {"position", json_vector(made->nearest, dims)},
                                   {"path", path_report(made->path, dims)}});
    }
    return ends_.emplace_back(end, list_.items().size() - 1).second;
  }

  Map& before_;
  Map& after_;
  const Ledges& missing_;
  Json& list_;
  std::map<std::uint32_t, std::size_t> by_leg_;
  std::vector<std::pair<Box, std::size_t>> ends_;
};

/// `absent` is the ground to list. Markers that are listed already are left alone.
void add_losses(Json& report, Map& before, Map& after, const Ground& absent) {
  const Ledges missing(absent);
  Breaks breaks(before, after, missing, report["breaks"]);
  const bool grazes = before.subject().grazes;
  const bool is_sure = !after.search.is_cut_short();
  for (const Ledge& ledge : missing.all()) {
    Json& entry = report[is_sure ? "lost" : "undecided"].push(ledge_report(ledge, before));
    entry["grazes"] = grazes;
    if (is_sure) breaks.explain(entry, ledge.whole.feet, ledge.whole.way);
  }
  for (const std::uint32_t i : unvisited(before, after)) {
    const auto& [name, area] = before.subject().landmarks.listed()[i];
    Json& marker = report["before"]["markers"].items()[i];
    if (grazes && marker.at("reached").flag()) continue;
    report[is_sure ? "lost_markers" : "undecided_markers"].push(name);
    const std::optional<Way> way = before.chart.findings.way_to(i);
    if (is_sure && way) breaks.explain(marker, area, *way);
  }
}

void add_gains(Json& report, const Map& before, const Map& after) {
  const Ground added = after.ground().without(before.ground());
  const Ledges gained(added);
  for (const Ledge& ledge : gained.all()) report["gained"].push(ledge_report(ledge, after));
  for (const std::uint32_t i : unvisited(after, before))
    report["gained_markers"].push(after.subject().landmarks.listed()[i].name);
}

void add_traps(Json& report, Map& before, Map& after) {
  const int dims = after.subject().model().dims;
  for (const auto& [ledge, feet] : find_traps(before, after)) {
    report["trapped"].push(ledge_report(ledge, after))["cut_off"] =
        Json::object({{"min", json_vector(feet.min, dims)}, {"max", json_vector(feet.max, dims)}});
  }
}

}  // namespace

Json compare(Map& before, Map& after) {
  even_out(before, after);
  const Ground known = before.ground();
  Json report;
  for (const char* key : {"lost", "lost_markers", "trapped", "gained", "gained_markers",
                          "undecided", "undecided_markers", "breaks"})
    report[key] = Json::list();
  add_traps(report, before, after);
  // Every search leaves new stands, from which an old leg may work after all.
  if (seek_losses(before, after, Effort::replays) || has_new_losses(before, known, after))
    even_out(before, after);
  report["before"] = map_report(before);
  report["after"] = map_report(after);
  add_losses(report, before, after, before.ground().without(after.ground()));
  if (!before.search.is_cut_short()) add_gains(report, before, after);
  report["exhausted"] = !before.search.is_cut_short() && !after.search.is_cut_short();
  Json& avoided = report["avoided"] = Json(report.at("before").at("avoided"));
  for (const std::string& name : after.subject().avoided) {
    if (std::ranges::count(avoided.items(), Json(name)) == 0) avoided.push(name);
  }
  return report;
}

void add_grazed_losses(Json& report, Map& before, Map& after) {
  const Ground known = before.ground();
  seek_prospects(before, true);
  if (!has_new_losses(before, known, after) || before.search.is_cut_short()) return;
  seek_losses(before, after);
  if (after.search.is_cut_short()) return;
  add_losses(report, before, after, before.ground().without(known).without(after.ground()));
}

}  // namespace feelbench::reach
