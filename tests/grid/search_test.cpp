#include <cmath>
#include <queue>
#include <utility>

#include "feelbench/grid/path/astar.hpp"
#include "feelbench/grid/path/distance_field.hpp"
#include "grid/maps.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

using path::Algorithm;
using path::Pathfinder;

const double kRoot2 = std::sqrt(2.0);

/// A step's cost by the rules as documented, sharing no code with the searches.
double plain_step_cost(const Grid& grid, StepRules rules, Cell from, Cell to) {
  if (std::abs(to.x - from.x) > 1 || std::abs(to.y - from.y) > 1) return kInfinity;
  if (from.x == to.x || from.y == to.y) return grid.cost(to);
  const bool first = grid.is_open({to.x, from.y});
  const bool second = grid.is_open({from.x, to.y});
  const bool fits = rules.corners == Corners::always ||
                    (rules.corners == Corners::one_wall ? first || second : first && second);
  return rules.diagonals && fits ? kRoot2 * grid.cost(to) : kInfinity;
}

std::vector<double> dijkstra(const Grid& grid, StepRules rules, Cell start) {
  std::vector<double> costs(grid.size(), kInfinity);
  std::priority_queue<std::tuple<double, int, int>> open;
  costs[grid.index(start)] = 0;
  open.emplace(0, start.x, start.y);
  while (!open.empty()) {
    const auto [negated, x, y] = open.top();
    open.pop();
    if (-negated > costs[grid.index({x, y})]) continue;
    for (int around = 0; around < 9; ++around) {
      const Cell to{x + around % 3 - 1, y + around / 3 - 1};
      const double cost = plain_step_cost(grid, rules, {x, y}, to) - negated;
      if (cost == kInfinity || cost >= costs[grid.index(to)]) continue;
      costs[grid.index(to)] = cost;
      open.emplace(-cost, to.x, to.y);
    }
  }
  return costs;
}

void expect_cheapest(const Pathfinder& finder, Cell start, Cell goal, double cheapest) {
  const path::Route route = route_between(finder, start, goal);
  ASSERT_EQ(route.found(), cheapest != kInfinity);
  if (!route.found()) return;
  const std::vector<Cell> cells = route.cells();
  double walked = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    walked += plain_step_cost(finder.map().grid(), finder.map().rules(), cells[i - 1], cells[i]);
  }
  ASSERT_TRUE(cells.front() == start && cells.back() == goal);
  ASSERT_NEAR(walked, cheapest, 1e-6);
  ASSERT_NEAR(route.cost, cheapest, 1e-6);
}

void compare_with_dijkstra(int grids, int side, bool terrain, StepRules rules,
                           const std::vector<Algorithm>& algorithms) {
  for (int seed = 0; seed < grids; ++seed) {
    Random random(seed);
    const Grid grid = random_grid(random, side, terrain);
    const Cell start = random_cell(grid, random);
    if (!grid.is_open(start)) continue;
    const std::vector<double> costs = dijkstra(grid, rules, start);
    for (const Algorithm algorithm : algorithms) {
      const Pathfinder finder(grid, rules, algorithm);
      for (int query = 0; query < 60; ++query) {
        const Cell goal = random_cell(grid, random);
        if (!grid.is_open(goal)) continue;
        ASSERT_NO_FATAL_FAILURE(expect_cheapest(finder, start, goal, costs[grid.index(goal)]))
            << name_of(algorithm) << ", seed " << seed << ", query " << query;
      }
    }
  }
}

const std::vector<Algorithm> kAll{Algorithm::astar, Algorithm::jps, Algorithm::jps_plus};
const std::vector<StepRules> kEveryRule{{false, Corners::never},
                                        {true, Corners::never},
                                        {true, Corners::one_wall},
                                        {true, Corners::always}};

TEST(Search, AllThreeAgreeWithDijkstraOnRandomGrids) {
  compare_with_dijkstra(150, 24, false, {}, kAll);
  compare_with_dijkstra(12, 150, false, {}, kAll);
}

TEST(Search, AStarAgreesWithDijkstraUnderEveryRuleWithAndWithoutTerrain) {
  for (const StepRules rules : kEveryRule) {
    for (const bool terrain : {false, true})
      compare_with_dijkstra(25, 30, terrain, rules, {Algorithm::astar});
  }
}

TEST(Search, EachCornerRuleAllowsItsOwnDiagonals) {
  const auto across = [](const std::vector<std::string>& rows, Corners corners) {
    return route_between(Pathfinder(grid_of(rows), {true, corners}), {0, 0}, {1, 1}).length;
  };

  EXPECT_EQ(across({".#", ".."}, Corners::never), 2);
  EXPECT_EQ(across({".#", ".."}, Corners::one_wall), kRoot2);
  EXPECT_EQ(across({".#", "#."}, Corners::one_wall), kInfinity);
  EXPECT_EQ(across({".#", "#."}, Corners::always), kRoot2);
}

TEST(Search, GoesRoundDearGroundOnlyWhenThatIsCheaper) {
  const auto through = [](const std::string& top) {
    return route_between(Pathfinder(grid_of({top, "..."}), {.diagonals = false}), {0, 0}, {2, 0});
  };

  EXPECT_EQ(through(".2.").length, 2);
  EXPECT_EQ(through(".2.").cost, 3);
  EXPECT_EQ(through(".4.").length, 4);
  EXPECT_EQ(through(".4.").cost, 4);
}

TEST(Search, TheWidestRangeOfCostsDoesNotOverflow) {
  Grid grid(3000, 1);
  for (int x = 0; x < grid.width(); ++x)
    grid.set_cost({x, 0}, x == 0 ? Grid::kLeastCost : Grid::kMostCost);

  EXPECT_EQ(route_between(Pathfinder(grid), {0, 0}, {2999, 0}).cost, 2999 * Grid::kMostCost);
}

TEST(Search, CrossesOpenGroundWithOneTurn) {
  for (const StepRules rules : kEveryRule) {
    const Pathfinder finder(Grid(40, 40), rules, Algorithm::astar);

    EXPECT_EQ(route_between(finder, {2, 30}, {35, 9}).corners.size(), 3);
  }
}

TEST(Search, ARouteToItsOwnStartIsOneCell) {
  for (const Algorithm algorithm : kAll) {
    const path::Route route = route_between(Pathfinder(Grid(1, 1), {}, algorithm), {}, {});

    EXPECT_EQ(route.length, 0);
    EXPECT_EQ(route.cells().size(), 1);
  }
}

TEST(Search, AnUnreachableGoalIsAnsweredWithoutLookingAtAnyCell) {
  const path::SearchMap map(grid_of({"...#.", "...#."}), {});
  int looked_at = 0;
  const auto count = [&](Cell) { return ++looked_at < 0; };

  EXPECT_FALSE(astar_around(map, {0, 0}, {4, 0}, count, thread_workspace(map)).found());
  EXPECT_EQ(looked_at, 0);
  EXPECT_EQ(map.region_count(), 2);
}

TEST(Search, SaysWhichEndIsOutsideOrInAWall) {
  const Pathfinder finder(grid_of({".#", ".."}));

  EXPECT_TRUE(fails_with(
      [&] {
        route_between(finder, {1, 0}, {0, 0});
      },
      "the start (1, 0) is in a wall"));
  EXPECT_TRUE(fails_with(
      [&] {
        route_between(finder, {0, 0}, {0, 2});
      },
      "the goal (0, 2) is outside the map"));
}

TEST(Search, TheDefaultIsTheFastestThatIsOptimal) {
  EXPECT_EQ(Pathfinder(grid_of({".#"})).algorithm(), Algorithm::jps_plus);
  EXPECT_EQ(Pathfinder(grid_of({"33"})).algorithm(), Algorithm::jps_plus);
  EXPECT_EQ(Pathfinder(grid_of({".#"}), {}, std::nullopt, 1).algorithm(), Algorithm::jps);
  EXPECT_EQ(Pathfinder(grid_of({".3"})).algorithm(), Algorithm::astar);
  EXPECT_EQ(Pathfinder(grid_of({".#"}), {.diagonals = false}).algorithm(), Algorithm::astar);
  EXPECT_TRUE(fails_with([] { const Pathfinder refused(grid_of({".3"}), {}, Algorithm::jps); },
                         "cost the same"));
}

TEST(Search, JumpsTheLengthOfAVeryLongMap) {
  for (const int width : {32767, 70000}) {
    EXPECT_EQ(route_between(Pathfinder(Grid(width, 2)), {width - 1, 0}, {0, 0}).length, width - 1);
  }
}

TEST(DistanceField, LeadsEveryCellToItsNearestGoalAtDijkstrasCost) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const StepRules rules = kEveryRule[seed % 4];
    const Grid grid = random_grid(random, 16, seed % 8 < 4);
    const std::vector<Cell> goals{random_cell(grid, random), random_cell(grid, random)};
    if (!grid.is_open(goals[0]) || !grid.is_open(goals[1])) continue;
    const path::DistanceField field = distance_field(path::SearchMap(grid, rules), goals);

    for (int agent = 0; agent < 8; ++agent) {
      Cell at = random_cell(grid, random);
      const double claimed = field.costs[grid.index(at)];
      const std::vector<double> costs = dijkstra(grid, rules, at);
      const double cheapest = std::min(costs[grid.index(goals[0])], costs[grid.index(goals[1])]);
      if (!grid.is_open(at) || cheapest == kInfinity) {
        EXPECT_EQ(claimed, kInfinity);
        continue;
      }
      double walked = 0;
      while (field.directions[grid.index(at)] != kNoDirection) {
        const Cell next = stepped(at, field.directions[grid.index(at)]);
        walked += plain_step_cost(grid, rules, std::exchange(at, next), next);
      }
      EXPECT_NEAR(claimed, cheapest, 1e-6);
      EXPECT_NEAR(walked, cheapest, 1e-6);
    }
  }
}

}  // namespace
}  // namespace feelbench::test
