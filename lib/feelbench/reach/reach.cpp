#include "feelbench/reach/reach.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "feelbench/base/thread_pool.hpp"
#include "feelbench/draw/drawing.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/reach/search.hpp"
#include "feelbench/reach/solution.hpp"
#include "feelbench/scenario/idle_changes.hpp"
#include "feelbench/scenario/relative_changes.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench {
namespace {

Json resolution_to_json(const reach::Resolution& resolution, int dims) {
  return Json::object({{"hold", resolution.hold},
                       {"position", json_vector(resolution.cell, dims)},
                       {"velocity", json_vector(resolution.velocity, dims)}});
}

/// How the search went, and what it covered.
void add_search(Json& report, const reach::Subject& subject, const reach::Search& search) {
  constexpr std::array kEndings{"reached", "exhausted", "budget", "memory"};
  const int dims = subject.model().dims;
  report["actor"] = subject.actor->name;
  report["ending"] = kEndings.at(static_cast<std::size_t>(search.ending));
  report["exhausted"] = search.ending == reach::Ending::exhausted;
  report["resolution"] = search.resolution ? resolution_to_json(*search.resolution, dims) : Json();
  Json inputs = Json::object();
  for (const reach::Control& control : subject.controls) {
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

Json ground_report(const reach::Subject& subject, const reach::Search& search,
                   const reach::Ground& ground) {
  Json report = Json::object({{"ground", ground.ledges(subject.model().dims)},
                              {"floats", ground.scale().floats},
                              {"cell", ground.scale().size}});
  add_search(report, subject, search);
  return report;
}

}  // namespace

ReachAnswer reach_goal(const Spec& spec, const Json& request, const ReachOptions& options) {
  thread_count(options.threads);
  const reach::Subject subject(spec, request);
  reach::Search search(subject, options);
  search.run();
  const bool reached = search.ending == reach::Ending::reached;
  ReachAnswer answer{Json::object({{"reached", reached},
                                   {"frames", Json()},
                                   {"seconds", Json()},
                                   {"goal", subject.goal->text.text},
                                   {"input", Json()},
                                   {"nearest", Json()}}),
                     {}};
  Json& report = answer.report;
  const Clock& clock = subject.model().clock;
  if (reached) {
    const std::vector<reach::Stretch> route = tidy(subject, search.route);
    answer.solution = solution_scenario(subject, route);
    report["frames"] = answer.solution.at("clock").at("frames");
    report["seconds"] = to_seconds(clock.time_of(report["frames"].integer()));
    report["input"] = timeline_of(subject, route);
  } else {
    const reach::Approach& nearest = search.nearest;
    report["nearest"] =
        Json::object({{"distance", nearest.shortfall.gap},
                      {"unmet", nearest.shortfall.unmet},
                      {"frame", nearest.frame},
                      {"position", json_vector(nearest.position, subject.model().dims)}});
  }
  add_search(report, subject, search);
  return answer;
}

Json map_ground(const Spec& spec, const Spec* after, const Json& request,
                const ReachOptions& options) {
  thread_count(options.threads);
  Json aimless = request;
  (aimless["goal"] = false).place = request.place;
  const reach::Subject subject(spec, aimless);
  std::optional<reach::Subject> changed;
  if (after != nullptr) {
    aimless["actor"] = subject.actor->name;
    const Model& model = changed.emplace(*after, aimless).model();
    if (model.dims != subject.model().dims || model.length_unit != subject.model().length_unit)
      fail(Place::in(after->name()), "ground can be compared only in the same `dims` and `unit`");
  }
  reach::Search search(subject, options);
  reach::Ground ground(search.ground_scale());
  search.run(&ground);
  Json report = ground_report(subject, search, ground);
  if (!changed) return report;

  reach::Search second(*changed, options);
  if (search.resolution) {
    const double faster = changed->model().clock.hz() / subject.model().clock.hz();
    second.finest_hold = std::max(1, static_cast<int>(search.resolution->hold * faster));
  }
  reach::Ground later(ground.scale());
  second.run(&later);
  const int dims = subject.model().dims;
  Json avoided = report.at("avoided");
  for (const std::string& name : changed->avoided) {
    if (std::count(subject.avoided.begin(), subject.avoided.end(), name) == 0) avoided.push(name);
  }
  return Json::object({{"lost", ground.without(later).ledges(dims)},
                       {"gained", later.without(ground).ledges(dims)},
                       {"exhausted", search.ending == reach::Ending::exhausted &&
                                         second.ending == reach::Ending::exhausted},
                       {"avoided", std::move(avoided)},
                       {"before", std::move(report)},
                       {"after", ground_report(*changed, second, later)}});
}

Spec changed_for_comparison(const Spec& spec, const std::vector<Override>& asked,
                            const Json& request) {
  const std::vector<Override> changes = made_absolute(spec, asked);
  for (const IdleChange& idle : find_idle_changes(spec, changes)) {
    Json aimless = request;
    (aimless["goal"] = false).place = request.place;
    const std::vector<std::string>& actors = idle.hidden_from;
    if (actors.empty() ||
        std::count(actors.begin(), actors.end(), reach::Subject(spec, aimless).actor->name) > 0)
      fail(Place::in(spec.name()), "{}", idle.message);
  }
  return spec.with(changes);
}

Json saved_map(const Json& report, const Spec& spec, const std::string& title) {
  const Setup setup = spec.bind();
  const std::string& name =
      (report.find("after") != nullptr ? report.at("after") : report).at("actor").text();
  const Vec3 start = setup.start.get(setup.model->find_actor(name)->body.pos);
  Drawing drawing(*setup.model, {.rounded = true});
  drawing.add_frame(setup.start);
  return Json::object({{"title", title},
                       {"map", report},
                       {"start", json_vector(start, setup.model->dims)},
                       {"drawing", Json::parse(drawing.json(), spec.name())}});
}

void write_solution(Json solution, const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::path(real_path(fs::absolute(path).parent_path().string()));
  reach::for_each_path(solution, [&](Json& file) {
    file = fs::path(file.text()).lexically_proximate(folder).generic_string();
  });
  write_text(path, solution.dump(true) + "\n");
}

std::vector<std::string> broken_requirements(const Spec& spec, const ReachOptions& options) {
  std::vector<std::string> lines;
  const Setup setup = spec.bind();
  const std::vector<Goal>& goals = setup.model->system<Measures>().goals;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const Json report = reach_goal(spec, spec.document().at("reach").items()[i], options).report;
    if (report.at(goals[i].reachable ? "reached" : "exhausted").flag()) continue;
    lines.push_back(fmt::format("expected {} to be {}", goals[i].text.text,
                                goals[i].reachable ? "reachable" : "out of reach"));
    for (const std::string& line : describe_reach(report)) lines.push_back("  " + line);
  }
  return lines;
}

}  // namespace feelbench
