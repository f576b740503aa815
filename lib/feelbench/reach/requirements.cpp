#include "feelbench/base/plural.hpp"
#include "feelbench/measures/measures.hpp"
#include "feelbench/reach/reach.hpp"

namespace feelbench {
namespace {

void check_goal(std::vector<std::string>& lines, const Goal& goal, const Json& report) {
  if (report.at(goal.reachable ? "reached" : "exhausted").flag()) return;
  lines.push_back(fmt::format("expected {} to be {}", goal.text.text,
                              goal.reachable ? "reachable" : "out of reach"));
  for (const std::string& line : describe_reach(report)) lines.push_back("  " + line);
}

void check_markers(std::vector<std::string>& lines, const Goal& goal, const Json& report) {
  bool has_markers = false;
  for (const Json* map : levels_of(report)) {
    const Json* level = map->find("level");
    const std::string where = level != nullptr ? " in " + level->at("title").text() : "";
    if (const Json* error = map->find("error")) {
      lines.push_back(fmt::format("could not search{}: {}", where, error->text()));
      continue;
    }
    const bool is_final = map->at("exhausted").flag();
    for (const Json& marker : map->at("markers").items()) {
      has_markers = true;
      const std::string name = marker.at("name").text() + where;
      const bool reached = marker.at("reached").flag();
      const Json& tightest = marker.at("tightest");
      if (reached != goal.reachable || (!reached && !is_final)) {
        lines.push_back(fmt::format("expected {} to be {}{}", name,
                                    goal.reachable ? "reachable" : "out of reach",
                                    reached || is_final ? "" : ", but the search was cut short"));
      } else if (!tightest.is_null() && tightest.at("frames").integer() < goal.least_window) {
        lines.push_back(fmt::format("expected the way to {} to allow {}, but {}", name,
                                    counted(goal.least_window, "frame"),
                                    describe_tightest(tightest)));
      }
    }
  }
  if (!has_markers) lines.emplace_back("expected markers to check, but the level has none");
}

}  // namespace

std::vector<std::string> broken_requirements(const Spec& spec, const ReachOptions& options) {
  std::vector<std::string> lines;
  const Setup setup = spec.bind();
  const std::vector<Goal>& goals = setup.model->system<Measures>().goals;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const Json& request = spec.document().at("reach").items()[i];
    if (goals[i].is_map) {
      check_markers(lines, goals[i], map_ground(spec, nullptr, request, options));
    } else {
      check_goal(lines, goals[i], reach_goal(spec, request, options).report);
    }
  }
  return lines;
}

}  // namespace feelbench
