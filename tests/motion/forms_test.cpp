// Movers on meshes, chains and round solids, and with bodies of those shapes.

#include "feelbench/geometry/box.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

/// Ground that follows `profile` along x, in pieces of about 10 px. It is a chain in 2D, and in 3D
/// a mesh that is cut along z too.
Json ribbon(const Stage& stage, const std::vector<Vec3>& profile) {
  Json points = Json::list();
  Json triangles = Json::list();
  const int lanes = stage.dims == 2 ? 1 : 9;
  for (std::size_t leg = 1; leg < profile.size(); ++leg) {
    const int pieces = 1 + static_cast<int>(distance(profile[leg - 1], profile[leg]) / 10);
    for (int piece = leg == 1 ? 0 : 1; piece <= pieces; ++piece) {
      const Vec3 at = lerp(profile[leg - 1], profile[leg], 1.0 * piece / pieces);
      for (int lane = 0; lane < lanes; ++lane) {
        const int here = static_cast<int>(points.items().size());
        points.push(stage.point({at.x, at.y, 10.0 * lane - 40}));
        if (lane == 0 || here < lanes) continue;
        triangles.push(Json::list({here, here - 1, here - lanes - 1}));
        triangles.push(Json::list({here, here - lanes - 1, here - lanes}));
      }
    }
  }
  if (stage.dims == 2) return Json::object({{"chain", points}});
  return Json::object({{"mesh", Json::object({{"vertices", points}, {"triangles", triangles}})}});
}

std::string form_scenario(int dims, std::string_view mover, std::string_view solids,
                          std::string_view body, std::string_view hero) {
  return fmt::format(
      R"({{"dims": {}, "clock": {{"hz": 60, "frames": 60}}, "world": {{"solids": [{}]}},
      "actors": {{"hero": {{"body": {}, "mover": {{"model": "{}"}}, {}}}}}}})",
      dims, solids, body, mover, hero);
}

TEST(Forms, ABodyMeetsAMeshWhereItsOffsetPutsIt) {
  const Played played = play(R"({"dims": 3, "clock": {"frames": 30},
    "world": {"solids": [
      {"mesh": {"vertices": [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], "triangles": [[0, 1, 2]]}}]},
    "actors": {"hero": {"position": [0, 1, 0], "mover": {"model": "godot"},
      "body": {"capsule": {"radius": 0.5, "height": 2}, "offset": [0, -0.5, 0]},
      "machine": {"update": ["vel.y = -5"]}}}})");
  EXPECT_NEAR(played.last("hero.pos.y"), 0.5, 0.002);
}

TEST(Meshes, NothingCatchesOnAnInnerEdge) {
  for_each_mover([](Stage& stage) {
    stage.add(ribbon(stage, {{-20, 0}, {200, 0}}));
    stage.start = {0, 0, 0};
    const Played played =
        stage.play(90, {kFall, "vel.x = 120", stage.dims == 3 ? "vel.z = 13" : "vel.x += 0"});
    EXPECT_NEAR(played.last("hero.pos.x"), 180, 0.1);
    EXPECT_NEAR(played.last("hero.pos.y"), 0, kRestingGap);
    EXPECT_TRUE(rows_with(played, "hit_wall").empty());
    EXPECT_TRUE(rows_with(played, "left_ground").empty());
  });
}

TEST(Meshes, ABodyGoesOverAHillAsOverTheSameHillOfConvexSolids) {
  for_each_mover([](Stage& stage) {
    if (stage.mover == "pixel") stage.give("mover", R"({"step_height": 2})");
    stage.start = {0, 1, 3};
    Stage solid = stage;
    stage.add(ribbon(stage, {{-20, 0}, {20, 0}, {80, 20}, {140, 0}, {260, 0}}));
    solid.add_floor();
    Json corners = Json::list();
    for (const double z : {-40, 40}) {
      for (const Vec3 corner : {Vec3{20, 0, z}, {80, 20, z}, {140, 0, z}})
        corners.push(stage.point(corner));
    }
    solid.add(Json::object({{"convex", corners}}));
    const std::vector<Vec3> ours = vectors(stage.play(100, {kFall, "vel.x = 120"}), "hero.pos");
    const std::vector<Vec3> theirs = vectors(solid.play(100, {kFall, "vel.x = 120"}), "hero.pos");
    EXPECT_GT(ours.back().x, 160);
    for (std::size_t row = 0; row < ours.size(); ++row)
      ASSERT_LT(distance(ours[row], theirs[row]), 0.25) << row;
  });
}

TEST(Meshes, NothingPassesThroughAtAnySpeed) {
  for_each_mover([](Stage& stage) {
    stage.add(ribbon(stage, {{-30, 40}, {-30, 0}, {0, -9}, {30, 0}, {30, 40}, {-30, 40}}));
    stage.start = {0, 5, 0};
    const Played played =
        stage.play(60, {"vel.x = (random() - 0.5) * 20000", "vel.y = (random() - 0.5) * 20000",
                        stage.dims == 3 ? "vel.z = 0" : "vel.x += 0"});
    for (const Vec3 feet : vectors(played, "hero.pos")) {
      ASSERT_TRUE((Box{{-26.6, -9, -40}, {26.6, 24.6, 40}}.contains({feet, feet})))
          << feet.x << " " << feet.y << " " << feet.z;
    }
  });
}

TEST(Meshes, AMeshIsOneSolidToEventsAndCarriesItsRider) {
  for_each_mover([](Stage& stage) {
    Json& deck = stage.add(ribbon(stage, {{-20, 0}, {200, 0}}));
    deck["velocity"] = stage.point({30, 12, 0});
    deck["tags"] = "deck";
    stage.start = {0, 1, 0};
    stage.give("vars", R"({"met": 0, "on_deck": 0})");
    stage.give("machine", R"({"transitions": [{"on": "collision_enter", "do": ["met += 1"]}]})");
    const Played played = stage.play(60, {kFall, "vel.x = 60", "on_deck = touches(deck)"});
    EXPECT_EQ(played.last("hero.met"), 1);
    EXPECT_EQ(played.last("hero.on_deck"), 1);
    EXPECT_NEAR(played.last("hero.pos.x"), 90, 2.5);
    EXPECT_NEAR(played.last("hero.pos.y"), 12, 0.5);
  });
}

TEST(Meshes, TheBackOfATriangleStopsNothingUnlessItIsTwoSided) {
  for (const char* mover : {"godot", "unity"}) {
    for (const bool both : {false, true}) {
      const std::string roof = fmt::format(
          R"({{"mesh": {{"vertices": [[-9, 3, -9], [0, 3, 9], [9, 3, -9]], "triangles": [[0, 1, 2]], "two_sided": {}}}}})",
          both);
      const Played played =
          play(form_scenario(3, mover, roof, R"({"capsule": {"radius": 0.5, "height": 2}})",
                             R"("machine": {"update": ["vel.y = 6"]})"));
      EXPECT_EQ(played.last("hero.pos.y") > 3, !both) << mover;
    }
  }
}

TEST(Shapes, EachBodyComesToRestOnEachSolid) {
  // Each solid's top is at (0, 2, 0), and each body's lowest point is at its feet.
  const std::vector<std::pair<int, const char*>> solids{
      {2, R"({"circle": {"centre": [0, 0], "radius": 2}})"},
      {2, R"({"capsule": {"centre": [0, 1], "radius": 1, "height": 8}, "rotation": 90})"},
      {2, R"({"box": {"min": [-2, -5], "max": [2, 5]}, "rotation": 90})"},
      {2, R"({"edge": [[-3, 2], [3, 2]]})"},
      {3, R"({"sphere": {"centre": [0, 0, 0], "radius": 2}})"},
      {3, R"({"cylinder": {"centre": [0, 1, 0], "radius": 3, "height": 2}})"},
      {3,
       R"({"cylinder": {"centre": [0, 0, 0], "radius": 2, "height": 9}, "rotation": [90, 30, 0]})"},
      {3, R"({"box": {"min": [-3, 0, -3], "max": [3, 2, 3]}, "rotation": [0, 30, 0]})"},
      {3,
       R"({"mesh": {"vertices": [[-9, 2, -9], [0, 2, 9], [9, 2, -9]], "triangles": [[0, 1, 2]]}})"}};
  const std::vector<std::pair<int, const char*>> bodies{
      {2, R"({"circle": {"radius": 0.5}})"},
      {2, R"({"box": [1, 1], "rotation": 45})"},
      {2, R"({"convex": [[-0.2, 0], [0.2, 0], [0.5, 1], [-0.5, 1]]})"},
      {3, R"({"sphere": {"radius": 0.5}})"},
      {3, R"({"cylinder": {"radius": 0.5, "height": 2}})"},
      {3, R"({"box": [1, 2, 1], "rotation": [0, 45, 0]})"}};
  for (const auto& [dims, solid] : solids) {
    for (const auto& [body_dims, body] : bodies) {
      if (body_dims != dims) continue;
      for (const auto& [mover, gap] : {std::pair{"godot", 0.0}, {"unity", 0.08}}) {
        SCOPED_TRACE(fmt::format("{} {} on {}", mover, body, solid));
        const Played played = play(form_scenario(
            dims, mover, solid, body,
            fmt::format(R"("position": [0, 3{}], "machine": {{"update": ["vel.y = -3"]}})",
                        dims == 3 ? ", 0" : "")));
        EXPECT_NEAR(played.last("hero.pos.y"), 2 + gap, 0.002);
        EXPECT_EQ(played.last("hero.grounded"), 1);
      }
    }
  }
}

TEST(Shapes, ABodyStopsAtATurnedWallByItsOwnOutline) {
  const char* wall = R"({"box": {"min": [2, -5, -20], "max": [4, 5, 20]}, "rotation": [0, 45, 0]})";
  for (const auto& [body, reach] : {std::pair{R"({"cylinder": {"radius": 0.5, "height": 2}})", 0.5},
                                    {R"({"box": [1, 2, 1]})", std::sqrt(0.5)},
                                    {R"({"box": [1, 2, 1], "rotation": [0, 45, 0]})", 0.5}}) {
    const Played played = play(form_scenario(
        3, "godot", wall, body, R"json("machine": {"update": ["vel = vec(2, 0, -2)"]})json"));
    // The wall's near face is 1 from its centre at (3, 0), and faces (-1, 0, 1).
    const double along = (played.last("hero.pos.x") - played.last("hero.pos.z")) * std::sqrt(0.5);
    EXPECT_NEAR(3 * std::sqrt(0.5) - 1 - along, reach, 0.002) << body;
  }
}

TEST(Shapes, AShapeThatCannotBeIsRefusedWithItsCause) {
  const auto refused = [](int dims, const char* solid, const char* body, std::string_view cause) {
    EXPECT_TRUE(fails_with(
        [&] { play(form_scenario(dims, "godot", solid, body, R"("machine": {})")); }, cause));
  };
  const auto mesh = [](std::string_view triangles) {
    return fmt::format(
        R"({{"mesh": {{"vertices": [[0, 0, 0], [1, 0, 0], [2, 0, 0]], "triangles": {}}}}})",
        triangles);
  };
  refused(3, mesh("[[0, 1, 3]]").c_str(), "{}", "there is no vertex 3");
  refused(3, mesh("[[0, 1, 1.5]]").c_str(), "{}", "there is no vertex 1.5");
  refused(3, mesh("[[0, 1, 2]]").c_str(), "{}", "no triangle with any area");
  refused(3, mesh("[]").c_str(), "{}", "no triangle with any area");
  refused(2, mesh("[]").c_str(), "{}", "is a 3D shape");
  refused(3, R"({"circle": {"centre": [0, 0], "radius": 1}})", "{}", "is a 2D shape");
  refused(2, R"({"edge": [[0, 0], [1, 0]], "chain": [[0, 0], [1, 0]]})", "{}", "not both");
  refused(2, R"({"chain": [[0, 0]]})", "{}", "at least 2 points");
  refused(2, "", R"({"convex": [[0, 0], [1, 1], [2, 2]]})", "enclose nothing");
  refused(2, "", R"({"circle": {"radius": 1}, "rotation": 5})", "only a box or a convex body");
}

}  // namespace
}  // namespace feelbench::test
