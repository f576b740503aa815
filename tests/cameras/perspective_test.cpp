#include <cmath>

#include "cameras/filmed.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/kernel/scene.hpp"

namespace feelbench::test {
namespace {

void expect_at(const Played& run, const std::string& channel, Vec3 expected) {
  EXPECT_NEAR(run.last(channel + ".x"), expected.x, 1e-9) << channel;
  EXPECT_NEAR(run.last(channel + ".y"), expected.y, 1e-9) << channel;
  EXPECT_NEAR(run.last(channel + ".z"), expected.z, 1e-9) << channel;
}

TEST(Camera3d, LooksStraightDownByDefault) {
  const Played run = film({.input = R"({"at": 0, "mouse": [0.5, 1]})", .dims = 3});
  expect_at(run, "main.forward", {0, 0, 1});
  expect_at(run, "main.right", {1, 0, 0});
  expect_at(run, "main.mouse", {4, 0, 4.5});
}

TEST(Camera3d, IsASideViewAtPitchZero) {
  const Played run =
      film({.camera = R"("pitch": 0)", .input = R"({"at": 0, "mouse": [0.5, 1]})", .dims = 3});
  expect_at(run, "main.mouse", {4, 4.5, 0});
}

TEST(Camera3d, LooksAtItsTargetFromAnOffsetThatTurnsWithTheYaw) {
  const Played run = film({.camera = R"("offset": [0, 3, -4], "fov": 90, "yaw": 90)", .dims = 3});
  expect_at(run, "main.pos", {-4, 3, 0});
  expect_at(run, "main.forward", {1, 0, 0});
  expect_at(run, "main.right", {0, 0, -1});
  EXPECT_NEAR(run.last("main.screen.y"), 0, 1e-12);
  EXPECT_NEAR(run.last("main.size.y"), 10, 1e-9);
}

TEST(Camera3d, CastsTheMouseOntoTheGround) {
  // From 5 m up, a ray 45 degrees down and half of a 30 degree view up falls at 30 degrees.
  const Played run = film({.camera = R"("offset": [0, 5, -5], "fov": 30)",
                           .input = R"({"at": 0, "mouse": [0, 1]})",
                           .dims = 3});
  expect_at(run, "main.mouse", {0, 0, 5 * std::sqrt(3) - 5});
  EXPECT_EQ(run.measure("main.time_off_screen"), 0);
}

TEST(Camera3d, SeesAheadAsFarAsTheTopOfItsViewMeetsTheGround) {
  const auto ahead = [](const char* camera) {
    return film({.camera = camera, .script = R"("vel.z = 5")", .dims = 3})
        .measure("main.visible_ahead");
  };
  EXPECT_NEAR(ahead(R"("offset": [0, 5, -5], "fov": 30)"), 5 * std::sqrt(3) - 5, 1e-9);
  EXPECT_NEAR(ahead(R"("offset": [0, 5, -5], "fov": 100, "far": 300)"), 300, 1e-9);
}

TEST(Camera3d, OrbitsWithTheStickAndSteersCameraRelativeMovement) {
  const Played run =
      film({.camera = R"("fov": 60, "distance": 4, "orbit": {"speed": 90, "max_pitch": 30})",
            .script = R"("vel = main.forward * input.move.y")",
            .input = R"({"at": 0, "look": [1, -1]}, {"at": 1, "look": [0, 0], "move": [0, 1]})",
            .seconds = 3,
            .dims = 3});
  EXPECT_NEAR(run.last("main.yaw"), 90, 1e-9);
  EXPECT_EQ(run.last("main.pitch"), 30);
  expect_at(run, "hero.pos", {2, 0, 0});
  expect_at(run, "main.pos", {2 - 2 * std::sqrt(3), 2, 0});
}

TEST(Camera3d, SizesItsZonesByTheViewAtTheTargetsDepth) {
  const Played run = film({.camera = R"("fov": 90, "size": [2, 1], "dead_zone": 0.2)",
                           .script = R"json("vel = vec(5, 0, 1)")json",
                           .dims = 3});
  expect_at(run, "main.pos", {20 - 4, 0, 4 - 10});
  EXPECT_NEAR(run.last("main.screen.x"), 0.2, 1e-9);
}

TEST(Camera3d, HasADeadZoneInDepth) {
  const Played run = film({.camera = R"("fov": 60, "dead_zone_depth": 3)",
                           .script = R"json("vel = vec(1, 0, 1)")json",
                           .dims = 3});
  EXPECT_EQ(run.column("main.pos.z")[80], -10);
  expect_at(run, "main.pos", {4, 0, 4 - 1.5 - 10});
}

TEST(Camera3d, SmoothsAlongLevelAxesOrAlongItsOwn) {
  // Looking straight down, the view's second axis is the world's third.
  const auto behind = [](const char* along_view) {
    return 20 -
           film({.camera = fmt::format(
                     R"("smoothing": {{"model": "lerp", "rate": [60, 10, 20], "along_view": {}}})",
                     along_view),
                 .script = R"("vel.z = 5")",
                 .dims = 3})
               .last("main.pos.z");
  };
  EXPECT_NEAR(behind("false"), 5 * (1.0 / 20 - 1.0 / 60), 1e-9);
  EXPECT_NEAR(behind("true"), 5 * (1.0 / 10 - 1.0 / 60), 1e-9);
}

TEST(Camera3d, TellsPicturesTheSizeOfItsViewAtTheTarget) {
  const Played run =
      film({.camera = R"("offset": [0, 3, -4], "fov": 90, "dead_zone": 0.25)", .dims = 3});
  const Json scene = describe_scene(*run.setup.model);
  const Json& camera = scene.at("cameras").items().at(0);

  EXPECT_NEAR(camera.at("depth").number(), 5, 1e-9);
  EXPECT_NEAR(camera.at("size").items().at(1).number(), 10, 1e-9);
  EXPECT_EQ(camera.at("dead_zone").at("min"), Json::list({-0.25, -0.25}));
}

TEST(Camera3d, BacksAwayUntilTheNearestTargetFits) {
  const Played run = play(R"({"clock": {"frames": 1},
    "actors": {"a": {"position": [-20, 0, -5], "mover": {"model": "translate"}},
               "b": {"position": [20, 0, 5], "mover": {"model": "translate"}}},
    "cameras": {"main": {"follow": ["a", "b"], "fov": 90, "size": [1, 1], "zoom_to_fit": {}}}})");
  expect_at(run, "main.pos", {0, 0, -25});
  EXPECT_EQ(run.measure("main.time_off_screen"), 0);
}

}  // namespace
}  // namespace feelbench::test
