#include "feelbench/reach/report.hpp"

#include <array>

#include "feelbench/reach/timing.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench::reach {
namespace {

Json resolution_to_json(const Resolution& resolution, int dims) {
  return Json::object({{"hold", resolution.hold},
                       {"selective", resolution.selective},
                       {"position", json_vector(resolution.cell, dims)},
                       {"velocity", json_vector(resolution.velocity, dims)}});
}

Json marker_reports(Map& map) {
  const Model& model = map.subject().model();
  const auto& listed = map.subject().landmarks.listed();
  const std::vector<std::optional<Tightest>> timings = find_tightest(map);
  Json markers = Json::list();
  for (std::uint32_t i = 0; i < listed.size(); ++i) {
    const std::optional<Way> way = map.chart.findings.way_to(i);
    Json& marker =
        markers.push(Json::object({{"name", listed[i].name},
                                   {"position", json_vector(listed[i].area.centre(), model.dims)},
                                   {"reached", way.has_value()},
                                   {"frame", way ? Json(way->frame) : Json()},
                                   {"tightest", Json()}}));
    const std::optional<Tightest>& tightest = timings[i];
    if (!tightest) continue;
    Json inputs = Json::list();
    for (const std::string& name : tightest->inputs) inputs.push(name);
    marker["tightest"] = Json::object({{"frames", tightest->frames},
                                       {"seconds", tightest->frames / model.clock.hz()},
                                       {"inputs", std::move(inputs)},
                                       {"position", json_vector(tightest->position, model.dims)}});
  }
  return markers;
}

}  // namespace

void add_search(Json& report, const Search& search) {
  const Subject& subject = search.subject;
  constexpr std::array kEndings{"reached", "exhausted", "budget", "memory", "stopped"};
  const int dims = subject.model().dims;
  report["actor"] = subject.actor->name;
  report["ending"] = kEndings.at(static_cast<std::size_t>(search.ending));
  report["exhausted"] = search.ending == Ending::exhausted;
  report["resolution"] = search.resolution ? resolution_to_json(*search.resolution, dims) : Json();
  Json inputs = Json::object();
  for (const Control& control : subject.controls) {
    for (const Vec3 value : control.values) inputs[control.name].push(control.written(value));
  }
  report["inputs"] = std::move(inputs);
  report["avoided"] = Json::list();
  for (const std::string& name : subject.avoided) report["avoided"].push(name);
  report["limits"] = Json::object({{"seconds", subject.seconds},
                                   {"min", json_vector(search.survey.bounds.min, dims)},
                                   {"max", json_vector(search.survey.bounds.max, dims)},
                                   {"budget", subject.settings().budget},
                                   {"memory", subject.settings().memory}});
  report["states"] = search.states;
  report["simulated"] = search.frames;
  report["unit"] = subject.model().unit();
}

Json ledge_report(const Ledge& ledge, const Map& map) {
  const int dims = map.subject().model().dims;
  std::vector<Box> runs;
  Ground::Key next;
  for (const Ground::Entry* entry : ledge.patches) {
    const Box& feet = entry->second.feet;
    if (runs.empty() || entry->first != next ||
        runs.back().joined(feet).size().y > map.ground().scale().step)
      runs.push_back(feet);
    runs.back() = runs.back().joined(feet);
    next = entry->first;
    ++next.cell[0];
  }
  Json parts = Json::list();
  for (const Box& run : runs)
    parts.push(Json::list({json_vector(run.min, dims), json_vector(run.max, dims)}));
  return Json::object({{"min", json_vector(ledge.whole.feet.min, dims)},
                       {"max", json_vector(ledge.whole.feet.max, dims)},
                       {"frame", ledge.whole.way.frame},
                       {"moving", next.carrier != kNoShape},
                       {"parts", std::move(parts)}});
}

Json map_report(Map& map) {
  const Ledges ledges(map.ground());
  const Model& model = map.subject().model();
  Json report = Json::object({{"ground", Json::list()},
                              {"markers", marker_reports(map)},
                              {"start", json_vector(map.chart.stands[0].pos, model.dims)},
                              {"floats", map.ground().scale().floats},
                              {"cell", map.ground().scale().size}});
  for (const Ledge& ledge : ledges.all()) report["ground"].push(ledge_report(ledge, map));
  add_search(report, map.search);
  return report;
}

}  // namespace feelbench::reach
