#include "preset_support.hpp"

namespace feelbench::test {
namespace {

constexpr const char* kJump = R"({"at": 0.5, "jump": true})";
constexpr const char* kWall = R"({"box": {"min": [1, 0], "max": [2, 50]}})";
// The defaults: 3.5 m in 0.4 s.
constexpr double kLaunch = 2 * 3.5 / 0.4;
constexpr double kRiseGravity = kLaunch / 0.4;

class PlatformerAt : public ::testing::TestWithParam<double> {
 protected:
  static Stage stage(std::string input, std::string params = "") {
    return {"platformer", std::move(input), std::move(params), GetParam()};
  }
};
INSTANTIATE_TEST_SUITE_P(Hz, PlatformerAt, ::testing::Values(20, 30, 60, 144, 240));

TEST_P(PlatformerAt, JumpsToItsHeightInItsTimeWithOrWithoutHang) {
  for (const double hang : {0.0, 0.6}) {
    const Played run =
        stage(kJump,
              fmt::format(R"("jump_height": 2.7, "time_to_apex": 0.37, "apex_hang": {})", hang))
            .play();

    EXPECT_NEAR(run.measure("hero.jump_height"), 2.7, 1e-3);
    EXPECT_NEAR(run.measure("hero.time_to_apex"), 0.37, 0.501 / GetParam());
  }
}

TEST_P(PlatformerAt, FallsByItsOwnGravityUpToTerminalSpeed) {
  Stage drop = stage("", R"("fall_multiplier": 2, "terminal_speed": 20)");
  drop.start_y = 100;
  const Played run = drop.play();

  const double speeding_up = 20 / (2 * kRiseGravity);
  EXPECT_NEAR(value_at(run, "hero.pos.y", 2), 100 - 20 * (2 - speeding_up / 2), 1e-9);
  EXPECT_NEAR(lowest(run, "hero.vel.y"), -20, 1e-9);
}

TEST_P(PlatformerAt, LettingGoCutsTheJump) {
  const Played cut =
      stage(R"({"at": 0.5, "jump": true}, {"at": 1, "jump": false})", R"("time_to_apex": 1)")
          .play();
  // Half way up in time, it has 3/4 of its height; half of its speed then gives 1/4 of the rest.
  EXPECT_NEAR(cut.measure("hero.jump_height"), 3.5 * (0.75 + 0.25 * 0.25), 1e-3);
}

TEST_P(PlatformerAt, RunsAndStopsByItsAccelerations) {
  const Played run =
      stage(R"({"at": 0.5, "move": [1, 0]}, {"at": 1.5, "move": [0, 0]})", R"("acceleration": 70)")
          .play();

  EXPECT_NEAR(value_at(run, "hero.pos.x", 1.5), 8 - 8.0 * 8 / (2 * 70), 1e-6);
  EXPECT_NEAR(run.last("hero.pos.x") - value_at(run, "hero.pos.x", 1.5), 8.0 * 8 / (2 * 100), 1e-6);
}

TEST_P(PlatformerAt, SteersInTheAirByItsAirAcceleration) {
  const Played run =
      stage(R"({"at": 0.5, "jump": true, "move": [1, 0]})", R"("air_acceleration": 4)").play();
  EXPECT_NEAR(value_at(run, "hero.pos.x", 1), 4 * 0.5 * 0.5 / 2, 1e-6);
}

TEST_P(PlatformerAt, DashesLevelForItsTime) {
  Stage dash = stage(R"({"at": 0, "dash": true, "move": [-1, 0]})", R"("dash_time": 0.17)");
  dash.start_y = 100;
  const Played run = dash.play();

  EXPECT_NEAR(value_at(run, "hero.pos.x", 0.5), -20 * 0.17 - 8 * 0.33, 1e-9);
  EXPECT_NEAR(value_at(run, "hero.pos.y", 0.5), 100 - 1.5 * kRiseGravity * 0.33 * 0.33 / 2, 1e-9);
}

TEST(Platformer, JumpsTheSameInPixelsIn3DAndOnAFixedStep) {
  EXPECT_NEAR((Stage{.preset = "platformer", .input = kJump, .unit = "px"})
                  .play()
                  .measure("hero.jump_height"),
              56, 0.01);
  EXPECT_NEAR(
      (Stage{.preset = "platformer", .input = kJump, .dims = 3}).play().measure("hero.jump_height"),
      3.5, 1e-3);
  EXPECT_NEAR(
      (Stage{.preset = "platformer", .input = kJump, .hz = 144, .clock = R"("fixed_hz": 50)"})
          .play()
          .measure("hero.jump_height"),
      3.5, 1e-3);
}

TEST(Platformer, StillJumpsOnTheLastCoyoteFrame) {
  Stage ledge{.preset = "platformer", .input = R"({"at": 0, "move": [1, 0]})", .floor_end = 2};
  const int air_row = first_air_row(ledge.play());
  const auto jumps_after = [&](int frames) {
    Stage late = ledge;
    late.input += fmt::format(R"(, {{"frame": {}, "jump": true}})", air_row + frames - 1);
    return highest(late.play(), "hero.vel.y") > 0;
  };

  EXPECT_TRUE(jumps_after(6));  // 0.1 s at 60 Hz.
  EXPECT_FALSE(jumps_after(7));
}

TEST(Platformer, RemembersAnEarlyPressForItsBuffer) {
  Stage drop{.preset = "platformer", .start_y = 5};
  const std::vector<double> grounded = drop.play().column("hero.grounded");
  const auto landing = std::find(grounded.begin(), grounded.end(), 1) - grounded.begin();
  const auto jumps_before = [&](int frames) {
    drop.input = fmt::format(R"({{"frame": {}, "jump": true}})", landing - frames);
    return highest(drop.play(), "hero.vel.y") > 0;
  };

  EXPECT_TRUE(jumps_before(6));
  EXPECT_FALSE(jumps_before(7));
}

TEST(Platformer, HasAsManyAirJumpsAsItIsGiven) {
  for (const int air_jumps : {0, 1, 2}) {
    // Each press comes at the apex of the last jump.
    const Stage stage{.preset = "platformer",
                      .input = R"({"at": 0.5, "jump": "(frame - 31) % 24 != 23"})",
                      .params = fmt::format(R"("air_jumps": {}, "jump_buffer": 0)", air_jumps),
                      .seconds = 3};
    EXPECT_NEAR(highest(stage.play(), "hero.pos.y"), 3.5 * (1 + air_jumps), 0.02);
  }
}

TEST(Platformer, SlidesDownAWallAndJumpsOffIt) {
  const Played run = Stage{.preset = "platformer",
                           .input = R"({"at": 0, "move": [1, 0]}, {"at": 1, "jump": true})",
                           .start_y = 20,
                           .solids = kWall}
                         .play();

  EXPECT_NEAR(value_at(run, "hero.motion.y", 1), -3, 1e-6);
  EXPECT_EQ(run.texts("hero.state").at(60), "wall_slide");
  // The stick still points at the wall, but is ignored for 0.15 s.
  EXPECT_NEAR(value_at(run, "hero.pos.x", 1) - value_at(run, "hero.pos.x", 1.15), 8 * 0.15, 1e-3);
  EXPECT_NEAR(value_at(run, "hero.pos.y", 1.4) - value_at(run, "hero.pos.y", 1), 3.5, 1e-3);
}

TEST(Platformer, DashesOnceBetweenLandings) {
  const Stage stage{
      .preset = "platformer", .input = R"({"at": 0, "dash": "frame % 10 == 1"})", .start_y = 100};
  EXPECT_EQ(rows_near(stage.play(), "hero.motion.x", 20), 9);
}

TEST(Platformer, StopsRisingAtACeiling) {
  const Played run = Stage{.preset = "platformer",
                           .input = kJump,
                           .solids = R"({"box": {"min": [-5, 2.5], "max": [5, 3]}})"}
                         .play();

  EXPECT_NEAR(run.measure("hero.jump_height"), 1, 0.01);
  EXPECT_LT(run.measure("hero.air_time"), 0.3);
}

TEST(Platformer, RunsAndJumpsThroughLdtksSampleLevel) {
  const std::string path = "reference/levels/ldtk/Typical_2D_platformer_example.ldtk";
  REQUIRE_SHARED(path);
  // From the start, over the pit in coyote time on to the bridge, over the shaft, up the step, and
  // to the foot of the ladder.
  const Played run = play(fmt::format(
      R"json({{"dims": 2, "unit": "px", "clock": {{"hz": 60, "seconds": 6}}, "world": {{"level": {}}},
        "actors": {{"hero": {{"position": "Player", "machine": "platformer",
          "input": [{{"at": 0, "move": [1, 0], "jump": "263 < pos.x < 330 or 380 < pos.x < 395 or 500 < pos.x < 580"}}]}}}}}})json",
      Json(shared(path)).dump()));

  EXPECT_GT(lowest(run, "hero.pos.y"), 128 - 16);  // Never a cell below its start.
  EXPECT_NEAR(run.last("hero.pos.x"), 44 * 16 - 6, 0.1);
  EXPECT_NEAR(run.last("hero.pos.y"), 336 - 9 * 16, 0.1);
}

}  // namespace
}  // namespace feelbench::test
