#include "feelbench/reach/reach.hpp"

#include <filesystem>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/measures/goal.hpp"
#include "feelbench/scenario/overwrite.hpp"
#include "output.hpp"
#include "python.hpp"
#include "scenario_options.hpp"
#include "stopping.hpp"

namespace feelbench::cli {
namespace {

struct ReachArguments : ScenarioArguments {
  std::optional<std::string> goal;
  std::optional<std::string> other;
  std::vector<std::string> after;
  std::optional<std::string> out;
  std::optional<std::string> picture;
  std::optional<std::string> actor;
  std::vector<std::string> inputs;
  std::vector<std::string> axes;
  std::vector<std::string> avoid;
  bool no_hazards = false;
  std::vector<std::string> markers;
  std::vector<std::string> levels;
  bool all_levels = false;
  std::optional<double> seconds;
  std::optional<double> hold;
  std::optional<double> budget;
  std::optional<double> memory;
  std::int64_t threads = 0;
};

/// The options as an entry of a scenario's `reach`, which then checks them.
Json reach_request(const ReachArguments& arguments) {
  Json request = Json::object();
  const auto add = [&](const std::string& key, const auto& given) {
    if (given) (request[key] = *given).place = Place::in("--" + key);
  };
  add("goal", arguments.goal);
  add("actor", arguments.actor);
  add("seconds", arguments.seconds);
  add("hold", arguments.hold);
  add("budget", arguments.budget);
  add("memory", arguments.memory);
  for (const auto& [key, lists] : {std::pair("inputs", arguments.inputs),
                                   {"axes", arguments.axes},
                                   {"markers", arguments.markers}}) {
    for (const std::string& list : lists) {
      for (const std::string_view name : split(list, ','))
        request[key].push(trim(name)).place = Place::in(std::string("--") + key);
    }
  }
  for (const std::string& condition : arguments.avoid)
    request["avoid"].push(condition).place = Place::in("--avoid");
  for (const std::string& level : arguments.levels)
    request["levels"].push(level).place = Place::in("--levels");
  if (arguments.all_levels) request["levels"].push("*").place = Place::in("--all-levels");
  if (arguments.no_hazards) request["hazards"] = false;
  request.place = Place::in(arguments.scenario);
  return request;
}

/// Shows each pass's progress through the budget. Ctrl-C ends the search, but not the report.
ReachOptions options_for(const ReachArguments& arguments) {
  defer_stop_signals();
  const auto budget = static_cast<std::int64_t>(
      clamp(arguments.budget.value_or(static_cast<double>(ReachSettings{}.budget)), 1, 1e18));
  return {arguments.threads,
          [budget, bar = std::make_shared<std::optional<Progress>>(), shown = 0](
              int hold, std::int64_t frames) mutable {
            if (std::exchange(shown, hold) != hold)
              bar->emplace(fmt::format("reach, holding {} frames", hold));
            (*bar)->show(frames, budget);
          },
          [] { return stop_signal() != 0; }};
}

/// Refuses, before any search, an output that is one of the scenario's files.
Spec load_for_reach(const ReachArguments& arguments) {
  Spec spec = arguments.load().spec;
  for (const auto& out : {arguments.out, arguments.picture})
    check_may_replace(out.value_or(""), true, spec.files().get());
  return spec;
}

/// Comes once every scenario is loaded, since its advice to add --force is wrong for an input.
void check_reach_outputs(const ReachArguments& arguments) {
  for (const auto& out : {arguments.out, arguments.picture})
    check_may_replace(out.value_or(""), arguments.force);
}

void print_reach(const ReachArguments& arguments, const Json& report) {
  if (arguments.json) return print_json(report);
  print(join(describe_reach(report), "\n") + "\n");
}

int find_goal(const ReachArguments& arguments) {
  if (arguments.other || !arguments.after.empty() || arguments.picture || arguments.all_levels ||
      !arguments.levels.empty() || !arguments.markers.empty()) {
    fail({},
         "--goal finds one route; a second scenario, --after, --markers, --levels and --picture "
         "are for maps of the ground. To draw the route, plot the solution");
  }
  const Spec spec = load_for_reach(arguments);
  check_reach_outputs(arguments);
  const ReachAnswer answer = reach_goal(spec, reach_request(arguments), options_for(arguments));
  const bool reached = !answer.solution.is_null();
  if (reached && arguments.out) write_solution(answer.solution, *arguments.out);
  print_reach(arguments, answer.report);
  return status_after_stop(reached ? kSuccess : kFailure);
}

int find_ground(const ReachArguments& arguments) {
  const Spec spec = load_for_reach(arguments);
  std::optional<Spec> after;
  if (arguments.other || !arguments.after.empty()) {
    ReachArguments changed = arguments;
    changed.scenario = arguments.other.value_or(arguments.scenario);
    std::vector<Override> changes;
    changes.reserve(arguments.after.size());
    for (const std::string& change : arguments.after) changes.push_back(Override::parse(change));
    after = changed_for_comparison(load_for_reach(changed), changes, reach_request(arguments));
  }
  check_reach_outputs(arguments);
  const Json report =
      map_ground(spec, after ? &*after : nullptr, reach_request(arguments), options_for(arguments));
  print_reach(arguments, report);

  std::string title = std::filesystem::path(arguments.scenario).filename().string();
  if (arguments.other) title += " → " + std::filesystem::path(*arguments.other).filename().string();
  if (!arguments.after.empty()) title += ", with " + join(arguments.after, ", ");
  const Json saved = saved_map(report, after.value_or(spec), title);
  if (arguments.out) write_text(*arguments.out, saved.dump(true) + "\n");
  if (arguments.picture && !draw_picture(saved, *arguments.picture)) return kBadInput;
  return status_after_stop(report.at("exhausted").flag() && !has_losses(report) ? kSuccess
                                                                                : kFailure);
}

}  // namespace

void add_reach_command(CLI::App& program) {
  const auto arguments = std::make_shared<ReachArguments>();
  ReachArguments& given = *arguments;
  CLI::App& command = add_command(
      program, "reach",
      "Search for input that reaches a goal; or, without one, map the ground in reach.",
      "feelbench reach scenarios/reach/gap.json --goal \"hero.pos.x > 16 and hero.grounded\" --out "
      "solution.json",
      [arguments] { return arguments->goal ? find_goal(*arguments) : find_ground(*arguments); });
  given.add_to(command);
  command.add_option("other", given.other,
                     "A second scenario, whose ground is compared with the first's.");
  command.add_option("--goal", given.goal, "A condition on one row, such as hero.overlaps(exit).");
  command.add_option(
      "--after", given.after,
      "NAME=VALUE or NAME*=FACTOR: compare the ground with what this change leaves.");
  command.add_flag("--all-levels", given.all_levels,
                   "Every level of the project, or every map in the level's folder.");
  command.add_option("--levels", given.levels,
                     "Only these: names of levels, level files, folders or a Tiled world.");
  command.add_option("--markers", given.markers, "A,B*: the only markers and triggers to report.");
  command.add_option("--out", given.out,
                     "Write the solution, a scenario; or the map, which plot draws.");
  command
      .add_option("--picture", given.picture, "Draw the map as .png, .svg or .pdf; needs Python.")
      ->check(check_picture_name);
  command.add_option("--actor", given.actor,
                     "Whose input to search, if there are several players.");
  command.add_option("--inputs", given.inputs, "A,B: the only inputs to try.");
  command.add_option("--axes", given.axes, "A,B: inputs to try at -1 as well.");
  command.add_option("--avoid", given.avoid, "A condition that ends a route, as hazards do.");
  command.add_flag("--no-hazards", given.no_hazards,
                   "Let routes pass through spikes, lava and the like.");
  command.add_option("--seconds", given.seconds, "The longest play to try.");
  command.add_option(
      "--hold", given.hold,
      "Try all input, with this many frames between changes in the finest pass. Slow.");
  command.add_option(
      "--budget", given.budget,
      fmt::format("The most frames to simulate; {} by default.", ReachSettings{}.budget));
  command.add_option("--memory", given.memory,
                     fmt::format("The most MiB to store; {} by default.", ReachSettings{}.memory));
  add_threads_option(command, given.threads);
  add_force_flag(command, arguments->force);
}

}  // namespace feelbench::cli
