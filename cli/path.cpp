#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <memory>

#include "command.hpp"
#include "feelbench/base/files.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/grid/path/pathfinder.hpp"
#include "feelbench/grid/path/smoothing.hpp"
#include "feelbench/world/grid_reader.hpp"
#include "feelbench/world/movingai.hpp"
#include "output.hpp"

namespace feelbench::cli {
namespace {

struct PathOptions {
  std::string map;
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> scen;
  std::optional<std::string> algorithm;
  std::int64_t neighbours = 8;
  std::string corners = "never";
  bool smooth = false;
  bool json = false;
};

/// Published lengths are rounded, some to two decimals.
constexpr double kPublishedTolerance = 0.01;

Cell parse_cell(std::string_view flag, const std::string& text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const auto whole = [&](std::string_view part) {
    const std::optional<double> number = parse_number(part);
    if (parts.size() != 2 || !number || *number != std::floor(*number) || std::abs(*number) > 1e9) {
      fail({}, "{} takes a column and a row, such as 3,7, not '{}'", flag, text);
    }
    return static_cast<int>(*number);
  };
  return {whole(parts.front()), whole(parts.back())};
}

path::Pathfinder prepare(Grid grid, const PathOptions& options, std::size_t queries) {
  std::optional<path::Algorithm> algorithm;
  if (options.algorithm) algorithm = path::algorithm_named(*options.algorithm);
  const StepRules rules{options.neighbours == 8, path::corners_named(options.corners)};
  return path::Pathfinder(std::move(grid), rules, algorithm, queries);
}

Json cells_json(const std::vector<Cell>& cells) {
  Json list;
  for (const Cell cell : cells) list.push(Json::list({cell.x, cell.y}));
  return list;
}

std::string cells_text(const std::vector<Cell>& cells) {
  std::vector<std::string> parts;
  parts.reserve(cells.size());
  for (const Cell cell : cells) parts.push_back(fmt::format("{},{}", cell.x, cell.y));
  return join(parts, " ");
}

int find_one_route(Grid grid, Cell start, Cell goal, const PathOptions& options) {
  const path::Pathfinder finder = prepare(std::move(grid), options, 1);
  const path::SearchMap& map = finder.map();
  const path::Route& route =
      finder.find(start, goal, path::thread_workspace(map), Place::in(options.map));
  const std::vector<Cell> cells = route.cells();
  Json result = Json::object({{"algorithm", path::name_of(finder.algorithm())},
                              {"length", route.length},
                              {"cost", route.cost},
                              {"cells", cells_json(cells)}});
  std::vector<std::vector<std::string>> table{{"algorithm", result["algorithm"].text()},
                                              {"length", brief(route.length)},
                                              {"cost", brief(route.cost)},
                                              {"corners", cells_text(route.corners)}};
  if (options.smooth) {
    const std::vector<Cell> waypoints = path::smooth(map.grid(), map.rules().corners, cells);
    const double length = route.found() ? path::polyline_length(waypoints) : kInfinity;
    result["smoothed_length"] = length;
    result["waypoints"] = cells_json(waypoints);
    table.push_back({"smoothed length", brief(length)});
    table.push_back({"waypoints", cells_text(waypoints)});
  }
  if (options.json) {
    print_json(result);
  } else if (route.found()) {
    print_table(table);
  } else {
    print(fmt::format("no route from {} to {}: walls part them\n", cells_text({start}),
                      cells_text({goal})));
  }
  return route.found() ? kSuccess : kFailure;
}

int answer_queries(Grid grid, const std::string& file, const PathOptions& options) {
  using Clock = std::chrono::steady_clock;
  const std::vector<movingai::Query> queries =
      movingai::parse_queries(read_text(file), file, grid, options.map);
  std::vector<double> lengths;
  lengths.reserve(queries.size());

  const Clock::time_point began = Clock::now();
  const path::Pathfinder finder = prepare(std::move(grid), options, queries.size());
  path::Workspace& workspace = path::thread_workspace(finder.map());
  const Clock::time_point prepared = Clock::now();
  for (const movingai::Query& query : queries) {
    lengths.push_back(finder.find(query.start, query.goal, workspace).length);
  }
  const std::chrono::duration<double> searching = Clock::now() - prepared;
  const std::chrono::duration<double> preparing = prepared - began;

  Json listed = Json::list();
  int matching = 0;
  int unreachable = 0;
  for (std::size_t i = 0; i < queries.size(); ++i) {
    listed.push(lengths[i]);
    matching += static_cast<int>(std::abs(lengths[i] - queries[i].length) <= kPublishedTolerance);
    unreachable += static_cast<int>(lengths[i] == kInfinity);
  }
  const std::string algorithm(path::name_of(finder.algorithm()));
  if (options.json) {
    print_json(Json::object({{"algorithm", algorithm},
                             {"matching", matching},
                             {"prepare_seconds", preparing.count()},
                             {"search_seconds", searching.count()},
                             {"lengths", listed}}));
  } else {
    print_table({{"algorithm", algorithm},
                 {"queries", std::to_string(queries.size())},
                 {"within 0.01 of the file's length", std::to_string(matching)},
                 {"with no route", std::to_string(unreachable)},
                 {"prepare seconds", brief(preparing.count())},
                 {"search seconds", brief(searching.count())}});
  }
  return kSuccess;
}

int run_path(const PathOptions& options) {
  if (options.scen) return answer_queries(load_grid(options.map), *options.scen, options);
  if (!options.from || !options.to) fail({}, "give either --from and --to, or --scen");
  const Cell start = parse_cell("--from", *options.from);
  const Cell goal = parse_cell("--to", *options.to);
  return find_one_route(load_grid(options.map), start, goal, options);
}

}  // namespace

void add_path_command(CLI::App& program) {
  const auto options = std::make_shared<PathOptions>();
  CLI::App& command = add_command(program, "path", "Find shortest routes on a grid.",
                                  "feelbench path scenarios/grid/errand.json --from 1,1 --to 9,1",
                                  [options] { return run_path(*options); });
  command
      .add_option("map", options->map,
                  "A Moving AI .map file, a level, or a scenario that has a grid.")
      ->required();
  CLI::Option* from =
      command.add_option("--from", options->from, "The start, as COLUMN,ROW. Row 0 is on top.");
  CLI::Option* to = command.add_option("--to", options->to, "The goal, as COLUMN,ROW.");
  CLI::Option* scen =
      command.add_option("--scen", options->scen, "A Moving AI .scen file of queries to answer.");
  command.add_option("--algorithm", options->algorithm,
                     "astar, jps or jps+. By default, the fastest that is optimal.");
  command.add_option("--neighbours", options->neighbours, "8 by default.")
      ->check(CLI::IsMember({4, 8}));
  command.add_option("--corners", options->corners,
                     "When diagonals cut corners: never (the default), one_wall or always.");
  CLI::Option* smooth =
      command.add_flag("--smooth", options->smooth, "Also straighten the route by line of sight.");
  add_json_flag(command, options->json);
  scen->excludes(from, to, smooth);
}

}  // namespace feelbench::cli
