#include "feelbench/grid/path/smoothing.hpp"

#include <cmath>

#include "grid/maps.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

std::vector<Cell> smoothed(const Grid& grid, Cell start, Cell goal) {
  return path::smooth(grid, Corners::never,
                      route_between(path::Pathfinder(grid), start, goal).cells());
}

TEST(Smoothing, OpenGroundNeedsOneLine) {
  const std::vector<Cell> waypoints = smoothed(Grid(20, 20), {0, 0}, {12, 5});

  EXPECT_EQ(waypoints.size(), 2);
  EXPECT_EQ(path::polyline_length(waypoints), 13);
}

TEST(Smoothing, ALineCostsItsLengthWithinEachCell) {
  EXPECT_DOUBLE_EQ(path::line_cost(grid_of({"135"}), Corners::never, {0, 0}, {2, 0}),
                   0.5 + 3 + 2.5);
  EXPECT_DOUBLE_EQ(path::line_cost(grid_of({"129", "934"}), Corners::never, {0, 0}, {2, 1}),
                   (1 + 2 + 3 + 4) * std::sqrt(5.0) / 4);
}

TEST(Smoothing, ALineTouchesAWallsCornerOnlyIfTheRuleAllows) {
  const Grid grid = grid_of({"..#.", "...."});

  EXPECT_EQ(path::line_cost(grid, Corners::never, {0, 0}, {3, 1}), kInfinity);
  EXPECT_DOUBLE_EQ(path::line_cost(grid, Corners::one_wall, {0, 0}, {3, 1}), std::sqrt(10.0));
}

TEST(Smoothing, TakesNoShortcutOverDearGround) {
  EXPECT_GT(smoothed(grid_of({".999.", "....."}), {0, 0}, {4, 0}).size(), 2);
}

TEST(Smoothing, NeverLengthensARouteOrEntersAWall) {
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const Grid grid = random_grid(random, 30, false);
    const Cell start = random_cell(grid, random);
    const Cell goal = random_cell(grid, random);
    if (!grid.is_open(start) || !grid.is_open(goal)) continue;
    const std::vector<Cell> waypoints = smoothed(grid, start, goal);

    EXPECT_LE(path::polyline_length(waypoints),
              route_between(path::Pathfinder(grid), start, goal).length + 1e-9);
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
      for (int part = 0; part < 199; ++part) {
        const Vec3 point =
            lerp(grid.centre(waypoints[i - 1]), grid.centre(waypoints[i]), part / 199.0);
        ASSERT_TRUE(grid.is_open(grid.cell_at(point))) << "seed " << seed;
      }
    }
  }
}

}  // namespace
}  // namespace feelbench::test
