// Shortest routes with 8 neighbours and no corner cutting. One iteration answers an even sample of
// a map's queries. The Moving AI maps are read from FEELBENCH_SHARED, or else ../shared, and left
// out where they are absent.

#include "path_bench.hpp"

#include <cstdlib>
#include <filesystem>

#include "feelbench/base/files.hpp"
#include "feelbench/base/random.hpp"
#include "feelbench/grid/path/pathfinder.hpp"
#include "feelbench/world/movingai.hpp"

namespace feelbench::bench {
namespace {

constexpr std::size_t kSampledQueries = 100;

struct Course {
  Grid grid;
  std::vector<movingai::Query> queries;
};

Course published_course(const std::string& file) {
  Course course{movingai::parse_map(read_text(file), file), {}};
  const auto all = movingai::parse_queries(read_text(file + ".scen"), file + ".scen", course.grid);
  for (std::size_t i = 0; i < kSampledQueries; ++i) {
    course.queries.push_back(all[(2 * i + 1) * all.size() / (2 * kSampledQueries)]);
  }
  return course;
}

/// Blocks of wall on open ground, so that there is a benchmark with no outside data.
Course scattered_course() {
  constexpr int kSide = 128;
  Course course{Grid(kSide, kSide), {}};
  Random random(1);
  const auto any_cell = [&] {
    const auto x = static_cast<int>(random.below(kSide - 3));
    return Cell{x, static_cast<int>(random.below(kSide - 3))};
  };
  for (int block = 0; block < 250; ++block) {
    const Cell corner = any_cell();
    for (int part = 0; part < 16; ++part) course.grid.set_wall(corner + Cell{part % 4, part / 4});
  }
  const path::Pathfinder finder(course.grid);
  while (course.queries.size() < kSampledQueries) {
    const Cell start = any_cell();
    const Cell goal = any_cell();
    if (!finder.map().connected(start, goal)) continue;
    course.queries.push_back(
        {start, goal, finder.find(start, goal, path::thread_workspace(finder.map())).length});
  }
  return course;
}

void answer(benchmark::State& state, const Course& course, const RouteFinder& find) {
  int longer = 0;
  for ([[maybe_unused]] auto iteration : state) {
    longer = 0;
    for (const movingai::Query& query : course.queries) {
      longer += static_cast<int>(find(query.start, query.goal) > query.length + 0.01);
    }
  }
  state.counters["not_shortest"] = longer;
  state.SetItemsProcessed(state.iterations() * std::ssize(course.queries));
}

template <path::Algorithm kAlgorithm>
RouteFinder prepare_ours(const Grid& grid) {
  const auto finder = std::make_shared<const path::Pathfinder>(grid, StepRules{}, kAlgorithm);
  return [finder, &workspace = path::thread_workspace(finder->map())](Cell start, Cell goal) {
    return finder->find(start, goal, workspace).length;
  };
}

}  // namespace

bool add_path_benchmarks(const std::string& name, RouteFinder (*prepare)(const Grid&)) {
  const auto add = [&](const std::string& map, const std::function<Course()>& load) {
    benchmark::RegisterBenchmark(("path/" + name + "/" + map).c_str(),
                                 [=](benchmark::State& state) {
                                   const Course course = load();
                                   answer(state, course, prepare(course.grid));
                                 })
        ->Unit(benchmark::kMicrosecond);
  };
  add("scattered", scattered_course);
  const char* root = std::getenv("FEELBENCH_SHARED");
  for (const char* map : {"brc202d", "den520d", "AR0011SR", "Aftershock", "Berlin_0_256",
                          "maze512-8-0", "16room_000", "random512-20-0"}) {
    const std::string file =
        fmt::format("{}/reference/movingai/{}.map", root != nullptr ? root : "../shared", map);
    if (std::filesystem::exists(file)) add(map, [file] { return published_course(file); });
  }
  return true;
}

[[maybe_unused]] const bool kOursAdded =
    add_path_benchmarks("astar", prepare_ours<path::Algorithm::astar>) &&
    add_path_benchmarks("jps", prepare_ours<path::Algorithm::jps>) &&
    add_path_benchmarks("jps_plus", prepare_ours<path::Algorithm::jps_plus>);

}  // namespace feelbench::bench
