// Bodies of several shapes, and collision layers.

#include "motion_support.hpp"

namespace feelbench::test {
namespace {

/// The usual body, with an arm that reaches 12 px ahead at a height of 10 to 14.
void give_arm(Stage& stage) {
  Json trunk = stage.capsule
                   ? Json::object({{"capsule", Json::object({{"radius", 4}, {"height", 16}})}})
                   : Json::object({{"box", stage.point({8, 16, 8})}});
  Json arm = Json::object({{"box", stage.point({12, 4, 4})}, {"offset", stage.point({6, 10, 0})}});
  stage.hero["body"]["shapes"] = Json::list({std::move(trunk), std::move(arm)});
}

Json mesh_wall(const Stage& stage, double x) {
  if (stage.dims == 2)
    return Json::object({{"edge", Json::list({stage.point({x, 0}), stage.point({x, 40})})}});
  return Json::parse(
      fmt::format(R"({{"mesh": {{"two_sided": true, "triangles": [[0, 1, 2], [0, 2, 3]],
      "vertices": [[{0}, 0, -20], [{0}, 40, -20], [{0}, 40, 20], [{0}, 0, 20]]}}}})",
                  x),
      "wall");
}

TEST(Shapes, WhicheverMeetsASolidFirstStopsTheBody) {
  for_each_mover([](Stage& stage) {
    give_arm(stage);
    stage.add_floor();
    const auto stops_at = [&](Json wall) {
      Stage walled = stage;
      walled.add(std::move(wall));
      const Played played = walled.play(60, {kFall, "vel.x = 60"});
      EXPECT_EQ(rows_with(played, "hit_wall").size(), 1U);
      return played.last("hero.pos.x");
    };
    EXPECT_NEAR(stops_at(stage.slab(40, 0, 50, 40)), 40 - 12, kRestingGap);
    EXPECT_NEAR(stops_at(mesh_wall(stage, 40)), 40 - 12, kRestingGap);
    // The arm passes over this one.
    EXPECT_NEAR(stops_at(stage.slab(40, 0, 50, 9)), 40 - 4, kRestingGap);
  });
}

TEST(Shapes, ABodyHangsFromALedgeByOneOfThem) {
  for_each_mover([](Stage& stage) {
    give_arm(stage);
    stage.start.y = 5;
    stage.add(stage.slab(6, -50, 40, 0))["tags"] = Json::list({"ledge"});
    stage.give("vars", R"({"holds": 0})");
    const Played played = stage.play(60, {kFall, "holds = touches(ledge)"});
    EXPECT_NEAR(played.last("hero.pos.y"), -10, kRestingGap);
    EXPECT_EQ(played.last("hero.grounded"), 1);
    EXPECT_EQ(played.last("hero.holds"), 1);
    EXPECT_EQ(rows_with(played, "collision_enter").size(), 1U);
  });
}

TEST(Shapes, AnOffsetOnlyShiftsThePosition) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(40, 0, 50, 9));
    stage.add(stage.slab(60, 40, 90, 50));
    const std::vector<std::string> lines{kFall, "vel.x = 60", "if frame % 45 == 0: vel.y = 230"};
    const std::vector<Vec3> plain = vectors(stage.play(120, lines), "hero.pos");
    stage.start = {-3, 8, 0};
    stage.hero["body"]["offset"] = stage.point(-stage.start);
    const std::vector<Vec3> shifted = vectors(stage.play(120, lines), "hero.pos");
    for (std::size_t row = 0; row < plain.size(); ++row)
      ASSERT_LT(distance(shifted[row] - stage.start, plain[row]), kRestingGap) << row;
  });
}

TEST(Shapes, TriggersAndQueriesSeeThemAll) {
  Stage stage;
  give_arm(stage);
  stage.triggers["bell"] = stage.slab(20.5, 11, 21, 13);
  stage.add(stage.slab(40, 11, 41, 13));
  stage.give("vars", R"({"rung": 0, "blocked": 0})");
  const Played played = stage.play(
      12, {"vel.x = 60", "rung += overlaps(bell)", "blocked += test_move(vec(20.5, 0))"});
  EXPECT_EQ(rows_with(played, "trigger_enter.bell"), std::vector{9});
  EXPECT_EQ(played.last("hero.rung"), 3);
  EXPECT_EQ(played.last("hero.blocked"), 4);
}

TEST(Shapes, TheFirstCanBeResized) {
  Stage stage;
  give_arm(stage);
  stage.add_floor();
  stage.add(stage.slab(20, 15, 30, 40));
  EXPECT_NEAR(stage.play(60, {kFall, "vel.x = 60"}).last("hero.pos.x"), 16, kRestingGap);
  EXPECT_NEAR(stage.play(60, {kFall, "vel.x = 60", "body.height = 8"}).last("hero.pos.x"), 60, 0.1);
}

TEST(Shapes, ReplaceAPresetsBody) {
  const Played played = play(R"({"dims": 2, "clock": {"frames": 60},
      "world": {"solids": [{"box": {"min": [-9, -1], "max": [9, 0]}}]},
      "actors": {"hero": {"machine": "platformer", "position": [0, 2],
                          "body": {"shapes": [{"circle": {"radius": 0.5}, "offset": [0, -0.5]}]}}}})");
  EXPECT_NEAR(played.last("hero.pos.y"), 0.5, 0.01);
}

TEST(Shapes, BadOnesAreRefused) {
  const auto refuses = [](std::string_view body, std::string_view cause) {
    return fails_with(
        [&] {
          play(fmt::format(
              R"({{"dims": 2, "clock": {{"frames": 1}}, "actors": {{"hero": {{"body": {}}}}}}})",
              body));
        },
        cause);
  };
  EXPECT_TRUE(refuses(R"({"shapes": []})", "from 1 to 8 shapes"));
  EXPECT_TRUE(refuses(R"({"shapes": [{"offset": [0, 1]}]})", "needs a shape"));
  EXPECT_TRUE(refuses(R"({"box": [1, 1], "shapes": [{"box": [1, 1]}]})", "not both"));
  EXPECT_TRUE(refuses(R"({"collision_mask": [33]})", "32"));
}

TEST(Layers, ASolidStopsOnlyTheBodiesThatHaveItsLayerInTheirMask) {
  for_each_mover([](Stage& stage) {
    stage.add(stage.slab(10, -9, 12, 40))["collision_layer"] = Json::list({2});
    stage.add(mesh_wall(stage, 30))["collision_layer"] = 4;
    stage.add(stage.slab(50, -9, 52, 40));
    const auto stops_at = [&](const char* line) {
      return stage.play(60, {"vel.x = 60", line}).last("hero.pos.x") + 4;
    };
    EXPECT_NEAR(stops_at("pass"), 50, kRestingGap);
    EXPECT_NEAR(stops_at("body.collision_mask = -1"), 10, kRestingGap);
    EXPECT_NEAR(stops_at("body.collision_mask = 2 if frame < 15 else 4"), 30, kRestingGap);
    stage.give("body", R"({"collision_mask": [1, 3]})");
    EXPECT_NEAR(stops_at("pass"), 30, kRestingGap);
  });
}

TEST(Layers, ATriggerNoticesOnlyTheBodiesOnThoseOfItsMask) {
  Stage stage;
  stage.triggers["first"] = stage.slab(10, 0, 11, 9);
  (stage.triggers["second"] = stage.slab(10, 0, 11, 9))["collision_mask"] = Json::list({2, 5});
  stage.give("body", R"({"collision_layer": [5]})");
  const Played played = stage.play(20, {"vel.x = 60"});
  EXPECT_TRUE(rows_with(played, "trigger_enter.first").empty());
  EXPECT_EQ(rows_with(played, "trigger_enter.second").size(), 1U);
}

TEST(Layers, AScriptCannotGiveAFraction) {
  EXPECT_TRUE(
      fails_with([] { (void)Stage().play(2, {"body.collision_mask = 1.5"}); }, "whole number"));
}

}  // namespace
}  // namespace feelbench::test
