// Unreal cannot be run here, so every expected value follows from a formula.

#include <cmath>

#include "feelbench/base/random.hpp"
#include "feelbench/geometry/narrow_phase.hpp"
#include "feelbench/world/world.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

constexpr double kHover = 2.15;
constexpr double kSkin = 0.1;
constexpr double kRadius = 34;
constexpr double kGravity = 980;
constexpr double kJumpSpeed = 420;
constexpr const char* kRight = R"({"at": 0, "move": [1, 0]})";

std::string block(double left, double bottom, double right, double top, const char* keys = "") {
  return fmt::format(R"({{"box": {{"min": [{}, {}, -5000], "max": [{}, {}, 5000]}}{}}})", left,
                     bottom, right, top, keys);
}

/// A ramp that rises by `rise` from x = `foot` to x = `top`.
std::string wedge(double foot, double top, double rise) {
  return fmt::format(R"({{"convex": [[{0}, 0, -5000], [{1}, 0, -5000], [{1}, {2}, -5000],
                                     [{0}, 0, 5000], [{1}, 0, 5000], [{1}, {2}, 5000]]}})",
                     foot, top, rise);
}

/// A new Character in cm, by default on a floor at y = 0. Texts are JSON, less their brackets.
struct Course {
  std::string input{};
  std::string mover{};
  std::vector<std::string> solids{};
  Vec3 start{0, kHover, 0};
  double hz = 60;
  double seconds = 2;
  std::string lines{};
  std::string floor = block(-1e4, -100, 1e4, 0);
  std::string keys{};  ///< More of the hero's.
  std::string others{};

  [[nodiscard]] Played play() const {
    const auto more = [](const std::string& text) { return text.empty() ? "" : ", " + text; };
    std::string world = floor;
    for (const std::string& solid : solids) world += more(solid);
    return test::play(fmt::format(
        R"j({{"unit": "cm", "clock": {{"hz": {}, "seconds": {}}}, "world": {{"solids": [{}]}},
          "actors": {{"hero": {{"position": [{}, {}, {}], "mover": {{"model": "unreal"{}}},
            "machine": {{"update": ["add_movement_input(ground(input.move))",
              "if pressed(jump): jump()", "if released(jump): stop_jumping()"{}]}},
            "input": [{}]{}}}{}}}}})j",
        hz, seconds, world, start.x, start.y, start.z, more(mover), more(lines), input, more(keys),
        more(others)));
  }
};

double peak(const Played& run, std::string_view channel = "hero.pos.y") {
  return std::ranges::max(run.column(channel));
}

std::ptrdiff_t rows_in_air(const Played& run) {
  return std::ranges::count(run.column("hero.grounded"), 0) - 1;
}

TEST(Unreal, AcceleratesSteadilyToItsTopSpeed) {
  const Played run = Course{.input = R"({"at": 0.5, "move": [1, 1]})"}.play();
  const std::vector<Vec3> vel = vectors(run, "hero.vel");

  for (std::size_t step = 0; step <= 30; ++step)
    EXPECT_NEAR(length(vel[30 + step]), std::min(2048.0 * static_cast<double>(step) / 60, 600.0),
                1e-9);
  EXPECT_NEAR(run.last("hero.pos.y"), kHover, 1e-9);
  EXPECT_EQ(rows_in_air(run), 0);
}

TEST(Unreal, ATiltedStickScalesTheTopSpeedDownToTheAnalogLeast) {
  Course course{.input = R"({"at": 0, "move": [0.25, 0]})"};
  EXPECT_NEAR(course.play().last("hero.vel.x"), 150, 1e-9);
  course.mover = R"("min_analog_walk_speed": 200)";
  EXPECT_NEAR(course.play().last("hero.vel.x"), 200, 1e-9);
}

TEST(Unreal, BrakesByFrictionAndAConstantDeceleration) {
  for (const auto& [mover, drag] :
       {std::pair{"", 16.0},
        {R"("braking_friction_factor": 1)", 8.0},
        {R"("use_separate_braking_friction": true, "braking_friction": 1.5)", 3.0}}) {
    const std::vector<double> speed =
        Course{.input = R"({"at": 0, "move": [1, 0]}, {"at": 1, "move": [0, 0]})", .mover = mover}
            .play()
            .column("hero.vel.x");
    for (int step = 0; step < 30; ++step) {
      const double left = (600 + 2048 / drag) * std::pow(1 - drag / 60, step) - 2048 / drag;
      EXPECT_NEAR(speed[60 + static_cast<std::size_t>(step)], left > 10 ? left : 0, 1e-9) << mover;
    }
  }
}

TEST(Unreal, GroundFrictionTurnsTheVelocityTowardsTheStick) {
  const std::vector<double> across =
      Course{.input = R"({"at": 0, "move": [1, 0]}, {"at": 1, "move": [0, 1]})"}.play().column(
          "hero.vel.x");
  EXPECT_NEAR(across[61], 600 * (1 - 8.0 / 60), 1e-9);
}

TEST(Unreal, ALowerTopSpeedIsReachedByBraking) {
  const Played run = Course{.input = kRight,
                            .mover = R"("ground_friction": 0, "braking_deceleration_walking": 600)",
                            .lines = R"("if frame > 60: mover.max_walk_speed = 200")"}
                         .play();
  EXPECT_NEAR(run.column("hero.vel.x")[90], 300, 1e-9);
  EXPECT_NEAR(run.last("hero.vel.x"), 200, 1e-9);
}

TEST(Unreal, AJumpFollowsTheParabolaAtAnyFrameRate) {
  for (const double hz : {10, 30, 60, 240}) {
    const Played run = Course{.input = R"({"at": 0.5, "jump": true})", .hz = hz}.play();
    const std::vector<double> height = run.column("hero.pos.y");
    for (const double time : {0.1, 0.4, 0.8}) {
      EXPECT_NEAR(height[static_cast<std::size_t>(std::lround((0.5 + time) * hz))],
                  kHover + kJumpSpeed * time - kGravity * time * time / 2, 1e-4)
          << hz;
    }
    EXPECT_NEAR(height.back(), kHover, 1e-9);
    EXPECT_EQ(rows_with(run, "left_ground").size(), 1U) << "a held button jumps once";
  }
}

TEST(Unreal, AHeldJumpKeepsItsSpeedUpToTheHoldTime) {
  const double ballistic = kHover + kJumpSpeed * kJumpSpeed / (2 * kGravity);
  const auto height = [](double held, const char* gravity) {
    return peak(Course{
        .input =
            fmt::format(R"({{"at": 0.5, "jump": true}}, {{"at": {}, "jump": false}})", 0.5 + held),
        .mover = fmt::format(R"("jump_max_hold_time": 0.31, "apply_gravity_while_jumping": {})",
                             gravity)}
                    .play());
  };
  EXPECT_NEAR(height(0.1, "false"), ballistic + kJumpSpeed * 0.1, 0.04);
  EXPECT_NEAR(height(1, "false"), ballistic + kJumpSpeed * 0.31, 0.04);
  // Each held step starts at the full speed, and the sixth is the start of the parabola.
  EXPECT_NEAR(height(0.1, "true"), ballistic + (kJumpSpeed - kGravity / 120) * 5 / 60, 0.04);
}

TEST(Unreal, JumpsAreCountedAndALedgeUsesOne) {
  Course course{.input = R"({"at": 0.5, "jump": true}, {"at": 0.6, "jump": false},
                            {"at": 0.7, "jump": true}, {"at": 0.8, "jump": false}, {"at": 0.9, "jump": true})"};
  const auto jumps = [&] {
    return std::ranges::count_if(course.play().column("hero.vel.y"), [](double speed) {
      return std::abs(speed - (kJumpSpeed - kGravity / 60)) < 1e-4;
    });
  };
  EXPECT_EQ(jumps(), 1);
  course.mover = R"("jump_max_count": 2)";
  EXPECT_EQ(jumps(), 2);
  course.start.y = 5000;
  EXPECT_EQ(jumps(), 1);
}

TEST(Unreal, AirControlIsAShareOfTheAccelerationAndIsBoostedFromRest) {
  const Played run = Course{.input = kRight, .start = {0, 1e5, 0}, .seconds = 5}.play();
  const std::vector<double> speed = run.column("hero.vel.x");

  EXPECT_NEAR(speed[6], 2048 * 0.1 * 0.1, 1e-6);
  EXPECT_NEAR(speed[120] - speed[60], 2048 * 0.05, 1e-6);
  EXPECT_EQ(run.last("hero.vel.y"), -4000);
}

TEST(Unreal, StepsUpToItsLimitAtAnySpeedAndFrameRate) {
  for (const double hz : {20, 60, 500}) {
    for (const double limit : {45.0, 10.0}) {
      for (const double start : {0.0, 100 - kRadius - kSkin}) {
        SCOPED_TRACE(fmt::format("{} Hz, {} cm, from {}", hz, limit, start));
        Course course{.input = kRight,
                      .mover = fmt::format(R"("max_step_height": {})", limit),
                      .solids = {block(100, 0, 5000, limit)},
                      .start = {start, kHover, 0},
                      .hz = hz,
                      .seconds = 0.6};
        const Played low = course.play();
        EXPECT_NEAR(low.last("hero.pos.y"), limit + kHover, 1e-6);
        EXPECT_NEAR(low.last("hero.vel.x"), 600, 1e-6);
        EXPECT_EQ(rows_in_air(low), 0);

        course.solids = {block(100, 0, 5000, limit + 0.5)};
        const Played high = course.play();
        EXPECT_NEAR(peak(high), kHover, 1e-4);
        EXPECT_LT(high.last("hero.pos.x"), 100);
        EXPECT_EQ(high.last("hero.on_wall"), 1);
      }
    }
  }
}

TEST(Unreal, KeepsToTheFloorUpAndDownStairsButFallsOffAHighLedge) {
  Course course{.input = R"({"at": 0, "move": [1, 0]}, {"at": 1, "move": [-1, 0]})",
                .seconds = 2.5};
  for (int stair = 0; stair < 8; ++stair)
    course.solids.push_back(block(100 + 30 * stair, 0, 5000, 20 * (stair + 1)));
  const Played stairs = course.play();
  EXPECT_NEAR(peak(stairs), 160 + kHover, 1e-6);
  EXPECT_NEAR(stairs.last("hero.pos.y"), kHover, 1e-6);
  EXPECT_EQ(rows_in_air(stairs), 0);

  const auto drop = [](double depth) {
    return rows_in_air(Course{
        .input = kRight, .solids = {block(-100, 0, 300, depth)}, .start = {0, depth + kHover, 0}}
                           .play());
  };
  EXPECT_EQ(drop(45), 0);
  EXPECT_GT(drop(45 + kRadius + 1), 0);
}

TEST(Unreal, WalksRampsAtItsLevelSpeedOrAlongThem) {
  for (const bool level : {true, false}) {
    for (const double way : {1.0, -1.0}) {
      const double slope = maths::tan_degrees(40);
      const Played run = Course{
          .input = fmt::format(R"({{"at": 0.5, "move": [{}, 0]}})", way),
          .mover = fmt::format(R"("maintain_horizontal_ground_velocity": {})", level),
          .solids = {wedge(-2000, 2000, 4000 * slope)},
          .start = {0, 2000 * slope + 12,
                    0}}.play();
      const double speed = way * 600 * (level ? 1 : maths::cos_degrees(40));
      EXPECT_NEAR(run.last("hero.motion.x"), speed, 1e-4);
      EXPECT_NEAR(run.last("hero.motion.y"), speed * slope, 1e-4);
      EXPECT_TRUE(rows_with(run, "left_ground").empty());
    }
  }
}

TEST(Unreal, ASteepSlopeIsAWallAndASlide) {
  const auto on_slope = [](double degrees) {
    return Course{.input = kRight,
                  .mover = R"("air_control": 1)",
                  .solids = {wedge(100, 2100, 2000 * maths::tan_degrees(degrees))}};
  };
  EXPECT_GT(peak(on_slope(44.5).play()), 500);
  const Played stopped = on_slope(45).play();
  EXPECT_NEAR(peak(stopped), kHover, 1e-4);
  EXPECT_EQ(rows_in_air(stopped), 0);

  for (const char* input : {"", kRight}) {
    Course slide = on_slope(60);
    slide.input = input;
    slide.start = {2000, 1900 * std::sqrt(3) + kRadius + kSkin, 0};
    const std::vector<Vec3> vel = vectors(slide.play(), "hero.vel");
    EXPECT_NEAR(length(vel[90]) - length(vel[30]), kGravity * maths::sin_degrees(60),
                *input == 0 ? 1e-3 : 100);
  }
}

TEST(Unreal, SlidesAlongAWallAndRestsInACorner) {
  const Played run =
      Course{.input = R"({"at": 0, "move": [1, 1]})",
             .solids = {block(100, 0, 200, 300),
                        R"({"box": {"min": [-500, 0, 400], "max": [500, 300, 500]}})"}}
          .play();
  EXPECT_NEAR(run.last("hero.pos.x"), 100 - kRadius - kSkin / 2, kSkin);
  EXPECT_NEAR(run.last("hero.pos.z"), 400 - kRadius - kSkin / 2, kSkin);
  EXPECT_LT(length(vectors(run, "hero.vel").back()), 1e-6);
}

TEST(Unreal, ACeilingEndsAJump) {
  const Played run =
      Course{.input = R"({"at": 0.5, "jump": true})", .solids = {block(-500, 200, 500, 300)}}
          .play();
  EXPECT_NEAR(peak(run), 200 - 176, kSkin + 1e-6);
  EXPECT_EQ(run.column("hero.vel.y")[static_cast<std::size_t>(rows_with(run, "hit_ceiling").at(0))],
            0);
}

TEST(Unreal, PerchesOnAnEdgeWithinItsThresholdOrOverAShortDrop) {
  const auto stays = [](double past, double threshold, double depth) {
    const Played run = Course{.mover = fmt::format(R"("perch_radius_threshold": {})", threshold),
                              .solids = {block(-500, 0, 0, depth)},
                              .start = {-50, depth + kHover, 0},
                              .lines = fmt::format(R"("if frame == 5: pos.x = {}")", past)}
                           .play();
    const double sunk = kRadius - std::sqrt(kRadius * kRadius - past * past);
    return std::abs(run.last("hero.pos.y") - (depth + kHover - sunk)) < 1e-6;
  };
  EXPECT_TRUE(stays(33, 0, 300));
  EXPECT_TRUE(stays(13, 20, 300));
  EXPECT_FALSE(stays(15, 20, 300));
  EXPECT_TRUE(stays(15, 20, 45 + 40 - 1));
  EXPECT_FALSE(stays(15, 20, 45 + 40 + 1));
}

/// Ground of triangles that runs through these points of x and y, cut along z = 0 too.
std::string strip(const std::vector<Vec3>& profile) {
  Json vertices;
  Json triangles;
  for (const Vec3 point : profile) {
    for (const double z : {-500.0, 0.0, 500.0}) vertices.push(Json::list({point.x, point.y, z}));
  }
  for (int corner = 0; corner < 3 * (std::ssize(profile) - 1); ++corner) {
    if (corner % 3 == 2) continue;
    triangles.push(Json::list({corner, corner + 1, corner + 3}));
    triangles.push(Json::list({corner + 1, corner + 4, corner + 3}));
  }
  const Json mesh = Json::object({{"vertices", vertices}, {"triangles", triangles}});
  return Json::object({{"mesh", mesh}}).dump();
}

TEST(Unreal, TakesAMeshAsItDoesTheSameSolids) {
  for (const double hz : {30, 60, 144}) {
    const Course solid{
        .input = R"({"at": 0, "move": [1, 0]}, {"at": 1.5, "move": [1, 0.2]},
                    {"at": 2, "move": [-1, 0]}, {"at": 3, "jump": true})",
        .solids = {wedge(100, 300, 100), block(300, 0, 2000, 100), block(500, 0, 2000, 140),
                   block(560, 0, 2000, 180), block(900, 0, 2000, 226)},
        .hz = hz,
        .seconds = 4};
    Course mesh = solid;
    mesh.solids = {};
    mesh.floor = strip({{-2000, 0},
                        {-20, 0},
                        {50, 0},
                        {100, 0},
                        {200, 50},
                        {300, 100},
                        {500, 100},
                        {500, 140},
                        {560, 140},
                        {560, 180},
                        {900, 180},
                        {900, 226},
                        {2000, 226}});
    const Played run = mesh.play();
    const std::vector<Vec3> expected = vectors(solid.play(), "hero.pos");
    const std::vector<Vec3> found = vectors(run, "hero.pos");

    EXPECT_NEAR(peak(run, "hero.pos.x"), 900 - kRadius - kSkin / 2, kSkin);
    EXPECT_EQ(rows_with(run, "left_ground").size(), 1U);
    for (std::size_t row = 0; row < found.size(); ++row)
      ASSERT_LT(distance(found[row], expected[row]), 1e-3) << hz << " Hz, row " << row;
  }
}

TEST(Unreal, CanJumpOutOfAGullyBetweenSteepSlopes) {
  const Played run = Course{
      .input = R"({"at": 1.5, "jump": true})",
      .solids = {wedge(0, 300, 600), wedge(0, -300, 600)},
      .start = {20, 200,
                0}}.play();
  const std::vector<double> height = run.column("hero.pos.y");
  EXPECT_EQ(run.column("hero.grounded")[90], 1);
  EXPECT_NEAR(height[114] - height[90], kJumpSpeed * 0.4 - kGravity * 0.08, 1e-4);
}

TEST(Unreal, RidesAPlatformAndTakesItsVelocityIntoAJump) {
  const Played run = Course{.input = R"({"at": 1, "jump": true})",
                            .seconds = 1.5,
                            .floor = block(-500, -50, 500, 0, R"(, "velocity": [100, -50, 0])")}
                         .play();
  const std::vector<Vec3> motion = vectors(run, "hero.motion");
  EXPECT_LT(distance(motion[60], {100, -50, 0}), 1e-4);
  for (std::size_t row = 61; row <= 90; ++row) {
    const double flown = (static_cast<double>(row) - 60.5) / 60;
    EXPECT_LT(distance(motion[row], {100, kJumpSpeed - 50 - kGravity * flown, 0}), 1e-3) << row;
  }
}

TEST(Unreal, JumpsUpThroughAOneWayLedgeAndIsLaunchedByAScript) {
  const Played run = Course{.solids = {block(-500, 190, 500, 200, R"(, "one_way": true)")},
                            .lines = R"("if frame == 5: vel.y = 700")"}
                         .play();
  EXPECT_NEAR(peak(run), kHover + 700 * 700 / (2 * kGravity), 0.04);
  EXPECT_NEAR(run.last("hero.pos.y"), 200 + kHover, 1e-6);
}

TEST(Unreal, FallsThroughEverythingIfItDoesNotCollide) {
  const Played run = Course{.keys = R"("body": {"collides": false})"}.play();
  EXPECT_NEAR(run.last("hero.pos.y"), kHover - kGravity * 2, 1e-3);
}

/// Another solid actor with this mover, whose body is a box 1 m tall and 2 m wide.
std::string crate_at(double x, const char* keys) {
  return fmt::format(
      R"("crate": {{"position": [{}, {}, 0], "solid": true, "mover": {{"model": "unreal"}},
                         "body": {{"box": [200, 100, 200]}}, {}}})",
      x, kHover, keys);
}

TEST(Unreal, IsStoppedByASolidActorOrPushesItFromRest) {
  Course course{.input = kRight,
                .start = {200 - kRadius - kSkin, kHover, 0},
                .keys = R"("solid": true)",
                .others = crate_at(300, R"("pushable": false)")};
  const Played stopped = course.play();
  EXPECT_NEAR(stopped.last("hero.pos.x"), course.start.x, 1e-6);
  EXPECT_EQ(stopped.last("hero.on_wall"), 1);

  course.others = crate_at(300, R"("pushable": true)");
  const Played pushing = course.play();
  course.others = "";
  const double free = course.play().last("hero.pos.x");
  EXPECT_NEAR(pushing.last("hero.pos.x"), free, 1e-6);
  EXPECT_NEAR(pushing.last("crate.pos.x") - 300, free - course.start.x, kSkin);
}

TEST(Unreal, RidesASolidActor) {
  const Played run =
      Course{
          .start = {0, 100 + 2 * kHover, 0},
          .keys = R"("solid": true)",
          .others = crate_at(
              0, R"j("machine": {"update": ["if frame > 5: add_movement_input(vec(1, 0, 0))"]})j")}
          .play();
  EXPECT_EQ(run.last("crate.vel.x"), 600);
  EXPECT_NEAR(run.last("hero.pos.x"), run.last("crate.pos.x"), 1e-6);
  EXPECT_NEAR(run.last("hero.pos.y"), 100 + 2 * kHover, 1e-6);
  EXPECT_EQ(rows_in_air(run), 0);
}

TEST(Unreal, SlidesOffTheSteepShoulderOfARoundActor) {
  const Played run = Course{.start = {1.8 * kRadius, 200, 0},
                            .keys = R"("solid": true)",
                            .others = R"("guard": {"solid": true, "mover": {"model": "unreal"}})"}
                         .play();
  EXPECT_NEAR(run.last("hero.pos.y"), kHover, 0.3);
}

TEST(Unreal, MeetsOnlyTheLayersInItsMask) {
  Course course{.input = kRight,
                .solids = {block(100, 0, 5000, 30, R"(, "collision_layer": [2])")}};
  EXPECT_NEAR(peak(course.play()), kHover, 1e-6);
  course.keys = R"("body": {"collision_mask": [1, 2]})";
  EXPECT_NEAR(peak(course.play()), 30 + kHover, 1e-6);
}

TEST(Unreal, RefusesSeveralShapesAndMovesWithinAScript) {
  const Course parts{.keys = R"("body": {"shapes": [{"box": [9, 9, 9]}, {"box": [1, 20, 1]}]})"};
  const Course scripted{.lines = R"j("move_and_slide()")j"};
  EXPECT_TRUE(fails_with([&] { static_cast<void>(parts.play()); }, "one capsule or box"));
  EXPECT_TRUE(fails_with([&] { static_cast<void>(scripted.play()); }, "makes its own moves"));
}

TEST(Unreal, NeverEntersASolidOrLeavesARoomOfClutter) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed, "clutter");
    Course course{
        .mover = R"("air_control": 0.5, "perch_radius_threshold": 10)",
        .solids = {block(-401, 0, -400, 9000), block(400, 0, 401, 9000),
                   R"({"box": {"min": [-401, 0, -401], "max": [401, 9000, -400]}})",
                   R"({"box": {"min": [-401, 0, 400], "max": [401, 9000, 401]}})"},
        .start = {0, 500, 0},
        .seconds = 10,
        .lines = R"j("if frame % 20 == 0: aim = random(360)", "add_movement_input(direction(aim))",
                              "if random() < 0.01: jump()", "if random() < 0.01: vel = direction(aim) * 1e5")j",
        .keys = R"("vars": {"aim": 0})"};
    for (int piece = 0; piece < 14; ++piece) {
      const Vec3 centre{random.uniform(-400, 400), random.uniform(-40, 100),
                        random.uniform(-400, 400)};
      Json corners;
      for (int i = 0; i < 6; ++i) {
        corners.push(
            Json::list({centre.x + random.uniform(-150, 150), centre.y + random.uniform(-70, 70),
                        centre.z + random.uniform(-150, 150)}));
      }
      course.solids.push_back(Json::object({{"convex", corners}}).dump());
    }
    const Played run = course.play();
    const ShapeSet& solids = run.setup.model->world->solids();
    const BodyShape body = BodyShape::capsule(kRadius, 176);
    for (const Vec3 feet : vectors(run, "hero.pos")) {
      ASSERT_LT(std::max(std::abs(feet.x), std::abs(feet.z)), 400) << seed;
      for (ShapeId id = 0; id < solids.size(); ++id) {
        const Obstacle obstacle = make_obstacle(solids[id], id, body, {});
        ASSERT_GT(gap_between(solids, obstacle, body, feet, 0).size, -1e-4) << seed;
      }
    }
  }
}

}  // namespace
}  // namespace feelbench::test
