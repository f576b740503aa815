// The presets that copy a real game or engine, against its published and derived figures.

#include "preset_support.hpp"

namespace feelbench::test {
namespace {

Stage celeste(std::string input) {
  return {.preset = "precision",
          .input = std::move(input),
          .unit = "px",
          .clock = R"("dt": 0.0166667)"};
}

/// The height of a jump at 60 Hz, before the mover rounds it or adds a margin.
double height_by_speed(const Played& run) {
  double height = 0;
  for (const double speed : run.column("hero.vel.y")) height += std::max(speed, 0.0) / 60;
  return height;
}

TEST(Precision, KeepsItsLaunchSpeedFor12FramesAtTheGamesDt) {
  Stage jump = celeste(R"({"frame": 10, "jump": true})");
  EXPECT_EQ(rows_near(jump.play(), "hero.vel.y", 105), 12);
  EXPECT_NEAR(height_by_speed(jump.play()), 26.75, 0.001);
  EXPECT_EQ(jump.play().measure("hero.jump_height"), 27);

  jump.clock = "";
  EXPECT_EQ(jump.play().measure("hero.jump_height"), 27);

  jump.clock = R"("dt": "1 / 60")";
  EXPECT_EQ(rows_near(jump.play(), "hero.vel.y", 105), 13);
  EXPECT_NEAR(height_by_speed(jump.play()), 28.5, 0.001);
}

TEST(Precision, JumpsHigherTheLongerJumpIsHeld) {
  for (const auto& [frames, height] : {std::pair{1, 7.0}, {6, 15.75}, {12, 26.25}}) {
    const Stage jump = celeste(fmt::format(
        R"({{"frame": 10, "jump": true}}, {{"frame": {}, "jump": false}})", 10 + frames));
    EXPECT_NEAR(height_by_speed(jump.play()), height, 0.001);
  }
}

TEST(Precision, LosesItsJumpBoostAt4Point33AFrame) {
  const std::vector<double> speed =
      celeste(R"({"at": 0, "move": [1, 0]}, {"frame": 30, "jump": true})")
          .play()
          .column("hero.vel.x");

  EXPECT_EQ(speed[30], 90);
  EXPECT_EQ(speed[31], 130);
  EXPECT_NEAR(speed[31] - speed[32], 4.33, 0.005);
}

TEST(Precision, AllowsFiveAirFramesOfGrace) {
  Stage ledge = celeste(R"({"at": 0, "move": [1, 0]})");
  ledge.floor_end = 20;
  const std::vector<double> fall = ledge.play().column("hero.vel.y");
  // The step that makes this row is the first to find no ground.
  const auto row =
      std::find_if(fall.begin(), fall.end(), [](double v) { return v < 0; }) - fall.begin();
  const auto jumps_on_air_frame = [&](int frame) {
    Stage late = ledge;
    late.input += fmt::format(R"(, {{"frame": {}, "jump": true}})", row - 2 + frame);
    late.params = R"("wall_jump_reach": 0)";
    return highest(late.play(), "hero.vel.y") > 0;
  };

  EXPECT_TRUE(jumps_on_air_frame(5));
  EXPECT_FALSE(jumps_on_air_frame(6));
}

TEST(Precision, FallsAt160Or240WithDownHeld) {
  Stage drop = celeste(R"({"at": 1, "move": [0, -1]})");
  drop.start_y = 1000;
  const Played run = drop.play();

  EXPECT_EQ(value_at(run, "hero.vel.y", 1), -160);
  EXPECT_NEAR(value_at(run, "hero.vel.y", 1.1), -190, 0.001);
  EXPECT_EQ(run.last("hero.vel.y"), -240);
}

TEST(Precision, JumpsOffAWallWithinThreePixels) {
  const auto push_from = [](int gap) {
    Stage wall = celeste(R"({"at": 0.5, "jump": true})");
    wall.start_y = 1000;
    wall.solids = fmt::format(R"({{"box": {{"min": [{}, 0], "max": [50, 2000]}}}})", 4 + gap);
    return lowest(wall.play(), "hero.vel.x");
  };

  EXPECT_EQ(push_from(2), -130);  // Moving 3 px would overlap it.
  EXPECT_EQ(push_from(3), 0);
}

TEST(Precision, SlidesDownAWallFrom20To160) {
  Stage wall = celeste(R"({"at": 0, "move": [1, 0]})");
  wall.start_y = 1000;
  wall.solids = R"({"box": {"min": [4, 0], "max": [50, 2000]}})";

  EXPECT_NEAR(value_at(wall.play(), "hero.vel.y", 0.6 + 1.0 / 60), -90, 0.01);
}

TEST(Precision, DashesDiagonallyAt169Point7ForTenFrames) {
  const Played run = celeste(R"({"frame": 10, "move": [1, 1], "dash": true})").play();
  const double diagonal = std::sqrt(0.5);

  EXPECT_NEAR(highest(run, "hero.vel.x"), 169.7, 0.01);
  EXPECT_EQ(rows_near(run, "hero.vel.x", 240 * diagonal), 10);
  EXPECT_EQ(rows_near(run, "hero.vel.y", 160 * diagonal * 0.75), 1);
}

TEST(Precision, JumpsOutOfADashAt260Or325IfCrouched) {
  const auto dash_jump = [](int down) {
    return celeste(
               fmt::format(
                   R"({{"frame": 10, "move": [1, {}], "dash": true}}, {{"frame": 20, "jump": true}})",
                   down))
        .play();
  };

  EXPECT_EQ(highest(dash_jump(0), "hero.vel.x"), 260);
  EXPECT_EQ(highest(dash_jump(-1), "hero.vel.x"), 325);
  EXPECT_EQ(highest(dash_jump(-1), "hero.vel.y"), 52.5);
}

TEST(Precision, SlipsRoundACornerOfUpToFourPixels) {
  const auto height_under = [](int overlap) {
    Stage corner = celeste(R"({"frame": 10, "jump": true})");
    corner.solids = fmt::format(R"({{"box": {{"min": [{}, 20], "max": [50, 30]}}}})", 4 - overlap);
    return highest(corner.play(), "hero.pos.y");
  };

  EXPECT_GT(height_under(4), 20);
  EXPECT_EQ(height_under(5), 20 - 11);
}

Stage quake(std::string input, std::string params = "", double hz = 125) {
  return {.preset = "arena",
          .input = std::move(input),
          .params = std::move(params),
          .hz = hz,
          .seconds = 3,
          .dims = 3};
}

TEST(Arena, JumpHeightFollowsQuake3sFrameTimes) {
  for (const auto& [milliseconds, height] : {std::pair{3, 54.594},
                                             {4, 48.564},
                                             {7, 42.588},
                                             {8, 48.528},
                                             {11, 44.583},
                                             {13, 47.315},
                                             {16, 44.890}}) {
    const Stage jump =
        quake(R"({"at": 1, "jump": true})", R"("round_velocity": 1)", 1000.0 / milliseconds);
    EXPECT_NEAR(jump.play().measure("hero.jump_height"), height, 0.002) << milliseconds;
  }
  // At 80 Hz a frame falls on the apex.
  EXPECT_NEAR(quake(R"({"at": 1, "jump": true})", "", 80).play().measure("hero.jump_height"),
              45.5625, 0.002);
}

TEST(Arena, FrictionTakesAShareOfItsSpeedDownToTheStopSpeed) {
  const std::vector<double> speed =
      quake(R"({"at": 0, "move": [1, 0]}, {"frame": 125, "move": [0, 0]})")
          .play()
          .column("hero.vel.x");

  EXPECT_NEAR(speed[125], 320, 1e-9);
  for (std::size_t row = 125; row < 250; ++row) {
    ASSERT_NEAR(speed[row + 1], std::max(0.0, speed[row] - std::max(speed[row], 100.0) * 4 * 0.008),
                1e-9);
  }
}

TEST(Arena, FrictionDoublesBeforeADrop) {
  Stage edge = quake(R"({"frame": 50, "move": [1, 0]}, {"frame": 51, "move": [0, 0]})");
  edge.floor_end = 10;
  const std::vector<double> speed = edge.play().column("hero.vel.x");

  EXPECT_NEAR(speed[51], 10 * 320 * 0.008, 1e-9);
  EXPECT_NEAR(speed[51] - speed[52], 2 * 100 * 4 * 0.008, 1e-9);
}

TEST(Arena, OnlyStrafingGainsSpeedInTheAir) {
  const auto speed_after = [](int degrees) {
    const Played run = quake(fmt::format(R"json({{"at": 0, "move": [1, 0]}},
        {{"at": 1, "jump": true, "move": "rotate(normalize(vec(vel.x, vel.z)), {})"}})json",
                                         degrees),
                             R"("air_acceleration": 100)")
                           .play();
    return length({value_at(run, "hero.vel.x", 1.4), value_at(run, "hero.vel.z", 1.4)});
  };

  EXPECT_NEAR(speed_after(0), 320, 1e-9);
  EXPECT_NEAR(speed_after(90), std::sqrt(320 * 320 + 50 * 30 * 30), 1e-6);
}

TEST(Arena, AJumpOnLandingSkipsFriction) {
  const Played run =
      quake(R"({"at": 0, "move": [1, 0]}, {"at": 1, "move": [0, 0], "jump": "grounded"})").play();
  EXPECT_NEAR(run.last("hero.vel.x"), 320, 1e-9);
}

TEST(GodotTemplate, JumpsHigherThanTheTextbookByItsFirstTick) {
  const std::string jump = R"({"at": 0.5, "jump": true})";
  const Played flat = Stage{.preset = "godot_template", .input = jump, .unit = "px"}.play();
  const Played deep = Stage{.preset = "godot_template", .input = jump, .dims = 3}.play();

  EXPECT_NEAR(height_by_speed(flat), 85.0, 0.005);
  EXPECT_NEAR(height_by_speed(deep), 1.071, 0.0005);
  // On leaving the floor, Godot also pushes the body out of its safe margin.
  EXPECT_NEAR(flat.measure("hero.jump_height"), height_by_speed(flat), 0.08);
  EXPECT_NEAR(deep.measure("hero.jump_height"), height_by_speed(deep), 0.001);
}

TEST(GodotTemplate, StartsAndStopsAtOnce) {
  const Stage stage{.preset = "godot_template",
                    .input = R"({"frame": 10, "move": [1, 0]}, {"frame": 20, "move": [0, 0]})",
                    .unit = "px"};

  EXPECT_EQ(rows_near(stage.play(), "hero.vel.x", 300), 10);
  EXPECT_NEAR(stage.play().last("hero.pos.x"), 50, 1e-6);
}

}  // namespace
}  // namespace feelbench::test
