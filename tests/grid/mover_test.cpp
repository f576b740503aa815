#include <cmath>

#include "grid/walkers.hpp"

namespace feelbench::test {
namespace {

const std::string kHoldRight = R"("input": [{"at": 0, "move": [1, 0]}])";

TEST(GridMover, CoversTheSameGroundAtAnyFrameRate) {
  const Spec spec = on_grid({std::string(40, '.')}, 3,
                            {walker("hero", 0, 0, R"("facing": 90,
      "input": [{"at": 0, "move": [1, 0]}, {"at": 2, "sprint": true}])",
                                    R"("speed": 3.3)")});

  for (const int hz : {1, 7, 30, 60, 144}) {
    EXPECT_NEAR(Played(spec, {{"clock.hz", hz}}).last("hero.pos.x"), 0.5 + 3.3 * (2 - 0.1) + 6.6,
                1e-7)
        << hz;
  }
}

TEST(GridMover, InterpolationOnlyShowsItOneFixedStepLate) {
  const Played played(on_grid(kRoom, 2, {walker("hero", 0, 0, kHoldRight)}),
                      {{"clock.fixed_hz", 25}, {"clock.interpolate", true}});

  EXPECT_NEAR(played.last("hero.pos.x"), 0.5 + 2 * (2 - 1.0 / 25), 1e-9);
}

TEST(GridMover, FinishesAStepThatItHasBegun) {
  const Played played(on_grid(
      kRoom, 2,
      {walker("hero", 0, 0,
              R"("input": [{"frame": 0, "move": [1, 0]}, {"frame": 1, "move": [0, 0]}])")}));

  EXPECT_NEAR(played.column("hero.pos.x")[6], 0.7, 1e-12);
  EXPECT_NEAR(played.column("hero.vel.x")[6], 2, 1e-9);
  EXPECT_EQ(played.column("hero.cell.x")[14], 0);
  EXPECT_EQ(played.column("hero.cell.x")[15], 1);
  EXPECT_EQ(played.last("hero.pos.x"), 1.5);
}

TEST(GridMover, ATapNoLongerThanTheTurnOnlyTurns) {
  for (const int frames : {1, 6, 7}) {
    const Played played(on_grid(
        kRoom, 2,
        {walker(
            "hero", 3, 2,
            fmt::format(
                R"("input": [{{"frame": 0, "move": [0, -1]}}, {{"frame": {}, "move": [0, 0]}}])",
                frames))}));

    EXPECT_EQ(played.last("hero.facing"), -90);
    EXPECT_EQ(last_cell(played, "hero"), cell(3, frames > 6 ? 3 : 2));
  }
}

TEST(GridMover, WallsTheEdgeAndOtherActorsBlockIt) {
  const Played played(on_grid({"...#", "....", "...."}, 3,
                              {walker("a", 0, 0, kHoldRight), walker("b", 0, 1, kHoldRight),
                               walker("c", 0, 2, kHoldRight), walker("d", 2, 2)}));

  EXPECT_EQ(last_cell(played, "a"), cell(2, 0));
  EXPECT_EQ(last_cell(played, "b"), cell(3, 1));
  EXPECT_EQ(last_cell(played, "c"), cell(1, 2));
  EXPECT_NEAR(played.measure("c.time_blocked"), 2.5, 1e-9);
  EXPECT_TRUE(std::isnan(played.measure("d.path_length")));
}

TEST(GridMover, OfTwoWhoStepForOneCellTheFirstByNameGetsIt) {
  const Played played(
      on_grid({"..."}, 2,
              {walker("b", 0, 0, kHoldRight),
               walker("a", 2, 0, R"("facing": 180, "input": [{"at": 0, "move": [-1, 0]}])")}));

  EXPECT_EQ(last_cell(played, "a"), cell(1, 0));
  EXPECT_EQ(last_cell(played, "b"), cell(0, 0));
}

TEST(GridMover, ADiagonalStepTakesRootTwoAsLongAndKeepsTheCornerRule) {
  const Spec spec =
      on_grid({"..#.", "....", "....", "...."}, 4,
              {walker("hero", 0, 3, R"("facing": 45, "input": [{"at": 0, "move": [1, 1]}])",
                      R"("diagonals": true)")});

  EXPECT_NEAR(Played(spec).column("hero.pos.y")[60], 0.5 + std::sqrt(2.0), 1e-9);
  EXPECT_EQ(last_cell(Played(spec), "hero"), cell(2, 1));
  EXPECT_EQ(last_cell(Played(spec, {{"actors.hero.mover.corners", "one_wall"}}), "hero"),
            cell(3, 0));
}

TEST(GridMover, WithFourDirectionsTwoKeysTakeWhicheverIsClear) {
  const Played played(
      on_grid(kRoom, 8, {walker("hero", 0, 4, R"("input": [{"at": 0, "move": [1, 1]}])")}));

  EXPECT_EQ(last_cell(played, "hero"), cell(6, 0));
  EXPECT_EQ(played.measure("hero.turns"), 1);
}

TEST(GridMover, TerrainSlowsTheStepIntoIt) {
  const std::vector<double> x =
      Played(on_grid({".~.."}, 2, {walker("hero", 0, 0, kHoldRight)})).column("hero.pos.x");

  EXPECT_NEAR(x[90], 1.5, 1e-9);
  EXPECT_NEAR(x[120], 2.5, 1e-9);
}

TEST(GridMover, ATapLateInAStepIsBufferedAsTheNextStep) {
  const Spec spec = on_grid(kRoom, 3, {walker("hero", 0, 2, R"("input": [{"at": 0, "move": [1, 0]},
      {"at": 0.3, "move": [0, 1]}, {"at": 0.35, "move": [0, 0]}])")});
  const auto end_with = [&](double buffer) {
    return last_cell(Played(spec, {{"actors.hero.mover.buffer", buffer}}), "hero");
  };

  EXPECT_EQ(end_with(0), cell(1, 2));
  EXPECT_EQ(end_with(0.19), cell(1, 2));
  EXPECT_EQ(end_with(0.2), cell(1, 1));
}

TEST(GridMover, IsometricCoordinatesFollowTheBodyBetweenCells) {
  const Played played(
      on_grid(kRoom, 0.25, {walker("hero", 3, 1, kHoldRight, R"("isometric": [64, 32])")}));

  EXPECT_NEAR(played.last("hero.iso.x"), (4 - 1.5) * 32, 1e-9);
  EXPECT_NEAR(played.last("hero.iso.y"), (4 + 1.5) * 16, 1e-9);
}

TEST(GridMover, ScriptsChangeItsSpeed) {
  const Played played(on_grid(
      kRoom, 1,
      {walker("hero", 0, 0, kHoldRight + R"(, "machine": {"enter": ["mover.speed = 5"]})")}));

  EXPECT_NEAR(played.last("hero.pos.x"), 5.5, 1e-9);
}

TEST(GridMover, ATeleportEndsInTheNearestFreeCell) {
  const auto lands = [](std::string_view target) {
    const std::string script =
        fmt::format(R"j("machine": {{"update": ["if frame == 3: pos = {}"]}})j", target);
    return last_cell(
        Played(on_grid({"....#"}, 0.1, {walker("hero", 0, 0, script), walker("rock", 3, 0)})),
        "hero");
  };

  EXPECT_EQ(lands("cell_centre(vec(1, 0))"), cell(1, 0));
  EXPECT_EQ(lands("rock.pos"), cell(2, 0));
  EXPECT_EQ(lands("vec(99, -99)"), cell(2, 0));
}

TEST(GridMover, In3DUpTheMapIsAlongZ) {
  const Played played = play(R"({"clock": {"hz": 60, "seconds": 2},
      "world": {"grid": {"rows": [".", "."], "cell_size": 2}},
      "actors": {"hero": {"position": [0.3, 0, 0.2], "mover": {"model": "grid"},
                          "input": [{"at": 0, "move": [0, 1]}]}}})");

  EXPECT_EQ(played.column("hero.pos.z").front(), 1);
  EXPECT_EQ(played.last("hero.pos.z"), 3);
  EXPECT_EQ(played.last("hero.pos.y"), 0);
  EXPECT_NEAR(played.measure("hero.path_length"), 2, 1e-12);
}

TEST(GridMover, RefusesAStartThatIsNoFreeCell) {
  const auto refuses = [](const std::vector<std::string>& actors, std::string_view part) {
    return fails_with([&] { const Played played(on_grid({".#"}, 1, actors)); }, part);
  };

  EXPECT_TRUE(refuses({walker("a", 1, 0)}, "a's cell (1, 0) is in a wall"));
  EXPECT_TRUE(refuses({walker("a", 0, 5)}, "is outside the map"));
  EXPECT_TRUE(
      refuses({walker("a", 0, 0), walker("b", 0, 0)}, "a and b both start in the cell (0, 0)"));
  EXPECT_TRUE(refuses({walker("a", 0, 0, R"("position": [0, 0])")}, "either cell or position"));
  EXPECT_TRUE(fails_with(
      [] { play(R"({"clock": {"frames": 1}, "actors": {"a": {"mover": {"model": "grid"}}}})"); },
      "needs a grid"));
}

TEST(GridFunctions, PassOnAMeasureThatNeverHappened) {
  const Played run = play(R"~({"dims": 2, "clock": {"frames": 1},
    "world": {"grid": {"rows": [".."]}}, "actors": {"hero": {"machine": {}}},
    "measures": {"centre": "cell_centre(vec(first(false), 0)).x",
                 "cell": "cell_at(vec(first(false), 0)).x"}})~");

  EXPECT_TRUE(std::isnan(run.measure("centre")));
  EXPECT_TRUE(std::isnan(run.measure("cell")));
}

}  // namespace
}  // namespace feelbench::test
