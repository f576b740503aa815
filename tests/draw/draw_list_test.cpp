#include "feelbench/kernel/draw_list.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "feelbench/draw/drawing.hpp"
#include "feelbench/draw/projection.hpp"
#include "support/played.hpp"

namespace feelbench::test {
namespace {

using Role = Geom::Role;

std::vector<Geom> with_role(const DrawList& list, Role role) {
  std::vector<Geom> found;
  std::copy_if(list.geoms.begin(), list.geoms.end(), std::back_inserter(found),
               [&](const Geom& geom) { return geom.role == role; });
  return found;
}

Geom first_drawn(const Played& run, std::size_t row, Role role) {
  return with_role(draw_frame(*run.setup.model, run.rows.at(row)), role).at(0);
}

void expect_bounds(const Geom& geom, Vec3 min, Vec3 max) {
  Box box{geom.points[0], geom.points[0]};
  for (const Vec3 point : geom.points) box = box.joined({point, point});
  EXPECT_NEAR(distance(box.min + geom.position, min), 0, 1e-9);
  EXPECT_NEAR(distance(box.max + geom.position, max), 0, 1e-9);
}

Json drawing_of(const Played& run, DrawingOptions options) {
  Drawing drawing(*run.setup.model, options);
  for (const State& row : run.rows) drawing.add_frame(row);
  return Json::parse(drawing.json(), "drawing");
}

TEST(DrawList, HasStillSolidsInTheLevelAndMovingOnesInEachFrame) {
  const Played run = play(R"({"dims": 2, "clock": {"seconds": 3}, "world": {
    "solids": [{"box": {"min": [-1, -1], "max": [1, 0]}, "waypoints": [[3, 0]], "speed": 2},
               {"convex": [[5, 0], [7, 0], [7, 2]], "one_way": true}],
    "markers": {"door": [1, 2], "exit": [1, 2]}}, "actors": {"hero": {}}})");

  const DrawList level = draw_level(*run.setup.model);

  ASSERT_EQ(level.geoms.size(), 2U);
  expect_bounds(with_role(level, Role::one_way).at(0), {5, 0, 0}, {7, 2, 0});
  EXPECT_EQ(with_role(level, Role::marker).at(0).name, "door, exit");
  expect_bounds(first_drawn(run, 90, Role::solid), {2, -1, 0}, {4, 0, 0});
  expect_bounds(first_drawn(run, 180, Role::solid), {-1, -1, 0}, {1, 0, 0});
}

TEST(DrawList, FollowsABodyThatAScriptResizesAndLendsItToReplicas) {
  const Played run = play(R"({"dims": 2, "clock": {"frames": 1}, "actors": {"hero": {
    "position": [3, 0], "body": {"box": [1, 2]}, "machine": {"update": ["body.size.y = 1"]}}},
    "replicas": {"remote": {"of": "hero"}}})");

  expect_bounds(first_drawn(run, 0, Role::actor), {2.5, 0, 0}, {3.5, 2, 0});
  expect_bounds(first_drawn(run, 1, Role::actor), {2.5, 0, 0}, {3.5, 1, 0});
  expect_bounds(first_drawn(run, 1, Role::replica), {2.5, 0, 0}, {3.5, 1, 0});
}

TEST(DrawList, TurnsAHitboxWithItsActor) {
  const Played run =
      play(R"j({"clock": {"frames": 2}, "actors": {"hero": {"facing": 90, "machine": {
    "clips": {"jab": {"frames": 9,
                      "hitboxes": [{"from": 1, "offset": [3, 2, 0], "size": [4, 2, 1]}]}},
    "update": ["if frame == 1: play(jab)"]}}}})j");

  expect_bounds(first_drawn(run, 2, Role::hitbox), {-0.5, 1, 1}, {0.5, 3, 5});
}

TEST(Projection, PutsATargetWhereItsCameraDoes) {
  for (const auto& [dims, keys] : {std::pair(2, R"("size": [16, 9], "shake": {})"),
                                   std::pair(3, R"("size": [16, 9], "yaw": 40, "pitch": 30)"),
                                   std::pair(3, R"("fov": 50, "distance": 8, "yaw": -70)")}) {
    const Played run = play(fmt::format(
        R"j({{"dims": {}, "clock": {{"frames": 30}}, "actors": {{"hero": {{
          "machine": {{"update": ["vel.x = 3", "vel.y = 1", "add_trauma(0.1)"]}}}}}},
          "cameras": {{"main": {{"follow": "hero", "smoothing": {{"model": "lerp", "rate": 2}}, {}}}}}}})j",
        dims, keys));
    const Geom camera = first_drawn(run, 30, Role::camera);

    const Projection screen = Projection::through(camera.position, camera.points);

    const Vec3 target = screen.project(first_drawn(run, 30, Role::actor).position);
    EXPECT_GT(std::abs(target.x), 0.01);
    EXPECT_NEAR(target.x, run.last("main.screen.x"), 1e-9);
    EXPECT_NEAR(target.y, run.last("main.screen.y"), 1e-9);
  }
}

TEST(Projection, CutsAwayWhatIsBehindTheEye) {
  const std::vector<Vec3> frustum{{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {}};
  const Projection screen = Projection::through({}, frustum);
  const std::vector<Vec3> floor{{-1, -1, -5}, {1, -1, -5}, {1, -1, 2}, {-1, -1, 2}};

  const std::vector<Vec3> outline = screen.outline(floor);

  ASSERT_EQ(outline.size(), 4U);
  // The far edge is at a depth of 2, and the near plane at a hundredth of the frame's.
  for (const Vec3 corner : outline) EXPECT_NEAR(corner.y, corner.y > -1 ? -0.5 : -100, 1e-6);
  EXPECT_TRUE(std::isnan(screen.project(floor[0]).x));
  EXPECT_TRUE(screen.outline(std::span(floor).first(2)).empty());
}

TEST(Drawing, WritesEachShapeOnceWithItsOutlines) {
  const Played run = play(R"({"clock": {"frames": 5}, "world": {"solids": [
    {"box": {"min": [0, 0, 0], "max": [1, 2, 3]}}, {"box": {"min": [5, 0, 0], "max": [6, 2, 3]}}]},
    "actors": {"hero": {"machine": {"update": ["vel.x = 1"]}}}})");

  const Json drawing = drawing_of(run, {.every = 2, .rounded = true});

  ASSERT_EQ(drawing.at("shapes").items().size(), 2U);
  const Json& box = drawing.at("shapes").items()[0];
  EXPECT_EQ(box.at("outlines").at("side").items().size(), 4U);
  EXPECT_EQ(box.at("outlines").at("isometric").items().size(), 6U);
  EXPECT_EQ(box.at("lid").items().size(), 4U);
  EXPECT_EQ(drawing.at("level").items().at(1), Json::list({0, 0, 5.5, 1, 1.5}));
  const std::vector<Json>& frames = drawing.at("frames").items();
  ASSERT_EQ(frames.size(), 4U);
  EXPECT_EQ(frames[3], Json::parse(R"([5, 0.083333, [[1, 1, 0.0833, 0, 0, 0, ""]]])", "frame"));
}

}  // namespace
}  // namespace feelbench::test
