#include "feelbench/motion/godot/probes.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

/// A slope of 3 in 4 from x = 0 to 4000, under a hero who starts half way up.
Stage stage_on_slope(int dims) {
  Stage stage{.dims = dims, .capsule = true, .start = {2000, 1502, 0}};
  Json corners;
  for (const double z : {-50.0, 50.0}) {
    for (const Vec3 corner : {Vec3{0, 0, z}, {4000, 0, z}, {4000, 3000, z}}) {
      corners.push(stage.point(corner));
    }
  }
  stage.add(Json::object({{"convex", corners}}));
  return stage;
}

TEST(Movers, ReportTheNormalsOfTheFloorAndTheWall) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(20, 0, 40, 100));
    const Played played = stage.play(60, {kFall, "vel.x = 60"});
    EXPECT_EQ(vectors(played, "hero.wall_normal")[5], Vec3{});
    EXPECT_EQ(vectors(played, "hero.wall_normal").back(), (Vec3{-1, 0, 0}));
    EXPECT_EQ(vectors(played, "hero.floor_normal").back(), (Vec3{0, 1, 0}));
  });
  const Vec3 slope = vectors(stage_on_slope(3).play(30, {kFall}), "hero.floor_normal").back();
  EXPECT_LT(distance(slope, {-0.6, 0.8, 0}), 1e-12);
}

TEST(Movers, GiveAnActorWithoutABodyUnitysCapsule) {
  const Played played = play(R"({"dims": 2, "clock": {"hz": 60, "frames": 60},
    "world": {"solids": [{"box": {"min": [3, -9], "max": [4, 9]}}]},
    "actors": {"hero": {"mover": {"model": "unity"}, "velocity": [5, 0]}}})");
  EXPECT_NEAR(played.last("hero.pos.x"), 3 - 0.5 - 0.08, 1e-9);
}

TEST(GodotMover, FindsTheBracketThatEightProbesWould) {
  for (int step = 0; step <= 1 << 16; ++step) {
    const double fraction = step / 65536.0;
    godot::Bracket expected{0, 1};
    double share = 0.5;
    for (int probe = 0; probe < 8; ++probe) {
      const double at = lerp(expected.safe, expected.unsafe, share);
      (at >= fraction ? expected.unsafe : expected.safe) = at;
      share = probe == 0 ? 0.5 : expected.safe == 0 ? 0.25 : expected.unsafe == 1 ? 0.75 : 0.5;
    }
    ASSERT_EQ(godot::probe_for(fraction).safe, expected.safe) << fraction;
    ASSERT_EQ(godot::probe_for(fraction).unsafe, expected.unsafe) << fraction;
  }
}

// A floor with one slanted end is no box, so it never takes the quick way.
TEST(GodotMover, MovesOverALevelBoxAsOverAnyOtherFloor) {
  for (const int dims : {2, 3}) {
    for (const bool capsule : {false, true}) {
      Stage boxed{.dims = dims, .capsule = capsule, .start = {0, 3, 0}};
      Stage slanted = boxed;
      boxed.add_floor();
      Json corners;
      for (const double z : {-500.0, 500.0}) {
        for (const Vec3 corner : {Vec3{-5000, 0, z}, {5000, 0, z}, {0, -900, z}}) {
          corners.push(slanted.point(corner));
        }
      }
      slanted.add(Json::object({{"convex", corners}}));
      const std::vector<std::string> script{"if frame < 200 or not grounded: vel.y -= 900 * dt",
                                            "if frame % 70 == 0: vel.y = 170",
                                            "if frame % 9 == 0: vel.x = max(random(-90, 200), 0)"};
      const std::vector<Vec3> quick = vectors(boxed.play(400, script), "hero.pos");
      const std::vector<Vec3> full = vectors(slanted.play(400, script), "hero.pos");
      for (std::size_t row = 0; row < full.size(); ++row) {
        ASSERT_LT(distance(quick[row], full[row]), 1e-6) << dims << capsule << " row " << row;
      }
    }
  }
}

// Once a script has assigned a setting, no move is ever reused.
TEST(GodotMover, ReusingAMoveChangesNoBit) {
  Stage stage;
  stage.add_floor();
  stage.add(stage.slab(60, 0, 70, 99));
  std::vector<std::string> script{kFall, "vel.x = 120 if frame % 100 < 70 else -30",
                                  "body.size.x = 8 if frame < 150 else 6"};
  const Played reusing = stage.play(300, script);
  script.emplace_back("mover.max_slides = 4");
  const Played afresh = stage.play(300, script);
  for (const char* channel : {"hero.pos", "hero.vel", "hero.wall_normal"}) {
    EXPECT_EQ(vectors(reusing, channel), vectors(afresh, channel)) << channel;
  }
  EXPECT_EQ(reusing.texts("hero.events"), afresh.texts("hero.events"));
}

TEST(GodotMover, KeepsItsSpeedAlongASlopeOnlyWithConstantSpeed) {
  for (const int dims : {2, 3}) {
    Stage stage = stage_on_slope(dims);
    const auto speed = [&](const char* run) {
      const std::vector<Vec3> path =
          vectors(stage.play(90, {"if not grounded: vel.y -= 900 * dt", run}), "hero.pos");
      return distance(path[90], path[30]);
    };
    stage.give("mover", R"({"floor_snap_length": 8})");
    EXPECT_NEAR(speed("vel.x = 300"), 300 * 0.8, 6);
    EXPECT_NEAR(speed("vel.x = -300"), 300 / 0.8, 6);
    stage.hero["mover"]["floor_constant_speed"] = true;
    EXPECT_NEAR(speed("vel.x = 300"), 300, 6);
    EXPECT_NEAR(speed("vel.x = -300"), 300, 6);
  }
}

TEST(GodotMover, SlidesDownASlopeOnlyWithoutStopOnSlope) {
  Stage stage = stage_on_slope(2);
  EXPECT_NEAR(stage.play(60, {kFall}).last("hero.pos.x"), 2000, 0.2);
  stage.give("mover", R"({"floor_stop_on_slope": false})");
  EXPECT_LT(stage.play(60, {kFall}).last("hero.pos.x"), 1990);
}

TEST(GodotMover, FloatingMakesEveryContactAWallAndKeepsTheSpeedAlongIt) {
  Stage stage{.start = {0, 1, 0}};
  stage.add_floor();
  stage.give("mover", R"({"motion_mode": "floating"})");
  const Played played = stage.play(30, {"vel = vec(240, -180)"});
  EXPECT_EQ(played.last("hero.grounded"), 0);
  EXPECT_EQ(played.last("hero.on_wall"), 1);
  EXPECT_NEAR(played.last("hero.motion.x"), 300, 6);
}

TEST(GodotMover, AScriptCanTurnGravityOverAndStandOnTheCeiling) {
  for (const int dims : {2, 3}) {
    Stage stage{.dims = dims, .start = {0, 1, 0}};
    stage.add_floor();
    stage.add(stage.slab(-500, 60, 500, 70));
    const Played played =
        stage.play(90, {"if frame == 30: mover.up_direction = -3 * mover.up_direction",
                        "if not grounded or frame == 30: vel -= mover.up_direction * 900 * dt"});
    EXPECT_EQ(rows_with(played, "landed").size(), 2U);
    EXPECT_EQ(played.last("hero.grounded"), 1);
    EXPECT_EQ(played.last("hero.on_ceiling"), 0);
    EXPECT_EQ(played.last("hero.floor_normal.y"), -1);
    EXPECT_NEAR(played.last("hero.pos.y"), 60 - 16, kRestingGap);
  }
}

// In Godot, rounding makes `grounded` flicker here.
TEST(GodotMover, StaysOnAFloorThatIsSquareToATiltedUpDirection) {
  for (const int dims : {2, 3}) {
    Stage stage = stage_on_slope(dims);
    stage.hero["mover"]["up_direction"] = stage.point({-3, 4, 0});
    stage.hero["mover"]["floor_max_angle"] = 1;
    const Played played =
        stage.play(90, {"if not grounded: vel -= mover.up_direction * 900 * dt",
                        "if frame > 30: vel = " + stage.vec({4, 3, 0}) + " * random(-50, 50)"});
    const std::vector<double> grounded = played.column("hero.grounded");
    EXPECT_EQ(std::count(grounded.begin() + 30, grounded.end(), 0), 0);
  }
}

TEST(GodotMover, RefusesAnUpDirectionOfZeroAndJoltIn2D) {
  const auto refuses = [](const char* mover, const char* line, std::string_view cause) {
    Stage stage;
    stage.give("mover", mover);
    return fails_with([&] { (void)stage.play(3, {line}); }, cause);
  };
  EXPECT_TRUE(refuses(R"({"up_direction": [0, 0]})", kFall, "must be a direction"));
  EXPECT_TRUE(refuses("{}", "mover.up_direction.y = 0", "hero.mover.up_direction to (0, 0, 0)"));
  EXPECT_TRUE(refuses(R"({"physics_engine": "jolt"})", kFall, "Jolt only in 3D"));
}

TEST(GodotMover, LeavesAPlatformWithAsMuchOfItsVelocityAsAsked) {
  const auto leaving = [](const char* choice) {
    Stage stage;
    stage.add(stage.slab(-90, -4, 90, 0))["velocity"] = stage.point({30, -12, 0});
    stage.hero["mover"]["platform_on_leave"] = choice;
    return vectors(stage.play(30, {kFall, "if frame == 30: vel.y = 100"}), "hero.vel").back();
  };
  EXPECT_LT(distance(leaving("add_velocity"), {30, 88, 0}), 1e-9);
  EXPECT_LT(distance(leaving("add_upward_velocity"), {30, 100, 0}), 1e-9);
  EXPECT_EQ(leaving("do_nothing"), (Vec3{0, 100, 0}));
}

TEST(PixelMover, MovesByWholePixelsAndKeepsTheRemainder) {
  const std::vector<double> x =
      Stage{.mover = "pixel"}.play(120, {"vel.x = 25"}).column("hero.pos.x");
  for (std::size_t row = 0; row < x.size(); ++row) {
    EXPECT_EQ(x[row], std::floor(x[row]));
    EXPECT_NEAR(x[row], 25.0 * static_cast<double>(row) / 60, 0.5 + 1e-9);
  }
}

TEST(PixelMover, MovesSidewaysBeforeItMovesDown) {
  Stage stage{.mover = "pixel", .start = {0, 2, 0}};
  stage.add(stage.slab(7, -50, 50, 0));
  const Played played = stage.play(1, {"vel = vec(300, -600)"});
  EXPECT_EQ(vectors(played, "hero.pos").back(), (Vec3{5, 0, 0}));
  EXPECT_EQ(vectors(played, "hero.vel").back(), (Vec3{300, 0, 0}));
}

TEST(PixelMover, SlipsPastACeilingThatOverhangsByUpToTheCorrection) {
  for (int overhang = 1; overhang <= 5; ++overhang) {
    Stage stage{.mover = "pixel"};
    stage.add(stage.slab(4 - overhang, 20, 50, 30));
    const Played played = stage.play(30, {"if frame == 1: vel.y = 120"});
    EXPECT_EQ(played.last("hero.pos.x"), overhang <= 4 ? -overhang : 0);
    EXPECT_EQ(played.last("hero.vel.y"), overhang <= 4 ? 120 : 0);
  }
}

TEST(PixelMover, NeverSlipsAgainstItsHeading) {
  Stage stage{.mover = "pixel"};
  stage.add(stage.slab(3, 20, 50, 30));
  EXPECT_EQ(stage.play(10, {"vel = vec(1, 120)"}).last("hero.pos.y"), 4);
}

TEST(PixelMover, CountsInPixelsOfAnySize) {
  Stage stage{.mover = "pixel", .start = {0, 0.7, 0}};
  stage.add_floor();
  stage.add(stage.slab(9.3, 0, 20, 50));
  stage.give("mover", R"({"pixel_size": 0.1})");
  EXPECT_LT(
      distance(vectors(stage.play(60, {kFall, "vel.x = 13"}), "hero.pos").back(), {5.3, 0, 0}),
      1e-9);
}

TEST(Unity, ItsDefaultsFollowTheUnit) {
  const auto walk = [](std::string_view unit, double scale) {
    return play(fmt::format(R"j({{"dims": 2, "unit": "{0}", "clock": {{"seconds": 2}},
      "params": {{"k": {1}}},
      "world": {{"solids": [{{"box": {{"min": ["-9 * k", "-k"], "max": ["99 * k", 0]}}}},
                            {{"box": {{"min": ["3 * k", 0], "max": ["99 * k", "k / 4"]}}}}]}},
      "actors": {{"hero": {{"position": [0, "k / 8"], "mover": {{"model": "unity"}},
                           "machine": {{"update": ["vel = vec(5, -2) * k"]}}}}}}}})j",
                            unit, scale));
  };
  const Played metres = walk("m", 1);
  const Played pixels = walk("px", 16);

  EXPECT_GT(metres.last("hero.pos.x"), 9);
  EXPECT_NEAR(pixels.last("hero.pos.x"), 16 * metres.last("hero.pos.x"), 1e-3);
  EXPECT_NEAR(pixels.last("hero.pos.y"), 16 * (0.25 + 0.08), 1e-6);
}

}  // namespace
}  // namespace feelbench::test
