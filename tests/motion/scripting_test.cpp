#include "motion_support.hpp"

namespace feelbench::test {
namespace {

using Rows = std::vector<int>;

/// Runs `action` whenever `event` comes.
void on(Stage& stage, const char* event, const char* action) {
  stage.hero["machine"]["transitions"].push(
      Json::object({{"on", event}, {"do", Json::list({action})}}));
}

TEST(Contacts, SendEachEventOnceWhenTheContactBegins) {
  for_each_mover([](Stage& stage) {
    stage.start.y = 3;
    stage.add_floor();
    stage.add(stage.slab(-50, 30, 14, 40));
    stage.add(stage.slab(60, 0, 70, 99));
    const Played played =
        stage.play(150, {kFall, "if frame == 20: vel.y = 200", "vel.x = 90 if frame > 70 else 0"});
    EXPECT_EQ(rows_with(played, "landed").size(), 2U);
    EXPECT_EQ(rows_with(played, "left_ground"), Rows{20});
    EXPECT_EQ(rows_with(played, "hit_ceiling").size(), 1U);
    EXPECT_EQ(rows_with(played, "hit_wall").size(), 1U);
    EXPECT_EQ(rows_with(played, "collision_enter").size(), 4U);
  });
}

TEST(Contacts, DescribeWhatWasHit) {
  for_each_mover([](Stage& stage) {
    Json& wall = stage.add(stage.box({30, -20, -9}, {40, 40, 9}));
    wall["tags"] = Json::list({"spikes"});
    wall["velocity"] = stage.point({0, 6, 0});
    stage.give("vars", R"({"seen": [0, 0, 0], "hurt": 0})");
    on(stage, "collision_enter",
       "seen = vec(other.pos.x, other.vel.y, other.normal.x); hurt += other.tags.spikes");
    const Played played = stage.play(40, {"vel.x = 90"});
    EXPECT_EQ(vectors(played, "hero.seen").back(), (Vec3{35, 6, -1}));
    EXPECT_EQ(played.last("hero.hurt"), 1);
  });
}

TEST(Contacts, NoticeATileThatIsFlushWithTheFloor) {
  for_each_mover([](Stage& stage) {
    stage.add(stage.slab(-50, -16, 20, 0));
    stage.add(stage.slab(20, -16, 40, 0))["tags"] = Json::list({"ice"});
    stage.add(stage.slab(40, -16, 90, 0));
    stage.give("vars", R"({"icy": 0})");
    const Played played = stage.play(60, {kFall, "vel.x = 60", "icy = touches(ice)"});
    const std::vector<double> icy = played.column("hero.icy");
    EXPECT_EQ((std::vector{icy[10], icy[23], icy[39], icy[55]}), (std::vector<double>{0, 1, 1, 0}));
    EXPECT_EQ(rows_with(played, "collision_enter").size(), 3U);
  });
}

TEST(Triggers, SendEnterStayAndExitToAnyMover) {
  for (const char* mover : {"translate", "godot", "unity", "pixel"}) {
    Stage stage{.mover = mover};
    stage.triggers["pond"] = stage.slab(13, -9, 17, 9);
    const Played played = stage.play(20, {"vel.x = 120"});
    EXPECT_EQ(rows_with(played, "trigger_enter.pond"), Rows{5}) << mover;
    EXPECT_EQ(rows_with(played, "trigger_stay.pond"), (Rows{6, 7, 8, 9, 10})) << mover;
    EXPECT_EQ(rows_with(played, "trigger_exit.pond"), Rows{11}) << mover;
  }
}

TEST(Triggers, NoticeABodyThatCrossesThemWithinOneMoveButNotATeleport) {
  Stage stage;
  stage.triggers["line"] = stage.slab(150, -9, 150, 9);
  const Played crossing = stage.play(4, {"vel.x = 6000"});
  EXPECT_EQ(rows_with(crossing, "trigger_enter.line"), Rows{2});
  EXPECT_EQ(rows_with(crossing, "trigger_exit.line"), Rows{2});
  EXPECT_TRUE(rows_with(stage.play(4, {"pos.x += 100"}), "trigger").empty());
}

TEST(Triggers, OfOneNameActAsOneRegion) {
  Stage stage;
  stage.triggers = Json::list({stage.slab(13, -9, 30, 9), stage.slab(30, -9, 47, 9)});
  for (Json& trigger : stage.triggers.items()) trigger["name"] = "pond";
  const Played played = stage.play(40, {"vel.x = 120"});
  EXPECT_EQ(rows_with(played, "trigger_enter.pond"), Rows{5});
  EXPECT_EQ(rows_with(played, "trigger_exit.pond"), Rows{26});
}

TEST(Triggers, CanMoveOntoABodyAndDescribeThemselves) {
  Stage stage;
  Json& cloud = stage.triggers["cloud"] = stage.slab(13, 0, 23, 10);
  cloud["velocity"] = stage.point({-120, 0, 0});
  cloud["tags"] = Json::list({"poison"});
  stage.give("vars", R"({"seen": [0, 0, 0]})");
  on(stage, "trigger_enter", "seen = vec(other.pos.x, other.vel.x, other.tags.poison)");
  EXPECT_LT(
      distance(vectors(stage.play(9, {kFall, "vel.y = 0"}), "hero.seen").back(), {8, -120, 1}),
      1e-9);
}

TEST(Queries, ARaycastGivesTheNearestSolidThatTheBodyDoesNotIgnore) {
  Stage stage;
  stage.add(stage.slab(30, -9, 31, 9))["tags"] = Json::list({"glass"});
  stage.add(Json::parse(R"({"convex": [[40, -30], [120, 30], [120, -30]]})", "test"));
  stage.give("vars", R"({"found": [0, 0, 0]})");
  const std::vector<Vec3> found =
      vectors(stage.play(3, {"body.ignores.glass = frame > 1",
                             "let ray = raycast(pos, vec(100 if frame < 3 else 50, 0))",
                             "found = vec(ray.hit, ray.distance, ray.normal.x)"}),
              "hero.found");
  EXPECT_EQ(found[1], (Vec3{1, 30, -1}));
  EXPECT_LT(distance(found[2], {1, 80, -0.6}), 1e-6);
  EXPECT_EQ(found[3], (Vec3{0, 50, 0}));
}

TEST(Queries, TestMoveTellsWhetherAMoveWouldBeStopped) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(10, 0, 11, 99));
    stage.give("vars", R"({"stopped": [0, 0, 0]})");
    const std::string line =
        fmt::format("stopped = vec(test_move({}), test_move({}), test_move({}))",
                    stage.vec({5, 0, 0}), stage.vec({50, 0, 0}), stage.vec({0, -1, 0}));
    EXPECT_EQ(vectors(stage.play(20, {kFall, line}), "hero.stopped").back(), (Vec3{0, 1, 1}));
  });
}

TEST(Queries, OverlapsKnowsTriggersByNameOrTagAndSolidsByTag) {
  Stage stage;
  stage.add(stage.slab(40, -9, 50, 9))["tags"] = Json::list({"bush"});
  (stage.triggers["pond"] = stage.slab(10, -9, 20, 9))["tags"] = Json::list({"wet"});
  stage.give("body", R"({"ignores": ["bush"]})");
  stage.give("vars", R"({"within": [0, 0, 0]})");
  const std::vector<Vec3> within = vectors(
      stage.play(50, {"vel.x = 60", "within = vec(overlaps(pond), overlaps(wet), overlaps(bush))"}),
      "hero.within");
  EXPECT_EQ(within[15], (Vec3{1, 1, 0}));
  EXPECT_EQ(within[30], Vec3{});
  EXPECT_EQ(within[45], (Vec3{0, 0, 1}));
}

TEST(Assigning, ALowerBodyFitsUnderABeam) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(20, 10, 30, 50));
    const Played played =
        stage.play(90, {kFall, "vel.x = 60", "body.height = 8 if frame > 50 else 16"});
    EXPECT_LT(played.column("hero.pos.x")[50], 17);
    EXPECT_GT(played.last("hero.pos.x"), 50);
  });
}

TEST(Assigning, ABodyThatDoesNotCollideFliesThroughSolids) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    const Played played = stage.play(70, {"vel.y = -60", "body.collides = frame <= 10"});
    EXPECT_NEAR(played.last("hero.pos.y"), -60, kRestingGap);
    EXPECT_EQ(rows_with(played, "left_ground"), Rows{11});
  });
}

TEST(Assigning, AMoverSettingTakesEffectInTheSameFrame) {
  Stage stage;
  stage.add(stage.slab(-50, -16, 20, 0));
  stage.add(stage.slab(20, -16, 500, -3));
  const auto height_after = [&](const char* snap) {
    return stage.play(30, {"if not grounded and frame < 5: vel.y = -30", "vel.x = 120", snap})
        .last("hero.pos.y");
  };
  EXPECT_NEAR(height_after("mover.floor_snap_length = 4"), -3, kRestingGap);
  EXPECT_NEAR(height_after("mover.floor_snap_length = 0"), 0, kRestingGap);
}

TEST(BadPhysics, IsRefusedWithItsCause) {
  const auto refuses = [](const char* line, std::string_view cause) {
    Stage stage;
    stage.add(stage.slab(20, 0, 30, 9))["tags"] = Json::list({"ladder"});
    return fails_with([&] { (void)stage.play(3, {line}); }, cause);
  };
  EXPECT_TRUE(refuses("body.height = 0", "the body's size to 0, but it must be above 0"));
  EXPECT_TRUE(refuses("mover.max_slides = 1e9", "hero.mover.max_slides"));
  EXPECT_TRUE(refuses("vel.x = overlaps(lader)", "did you mean 'ladder'"));
  EXPECT_TRUE(refuses("vel.x = touches(lader)", "did you mean 'ladder'"));
  EXPECT_TRUE(refuses("body.ignores.lader = true", "ladder"));
  EXPECT_TRUE(refuses("vel.x = raycast(pos, 3).hit", "expected a 2-vector"));
}

TEST(BadPhysics, ShapesThatCannotExistAreRefused) {
  const auto refuses = [](std::string_view body, std::string_view solid, std::string_view cause) {
    const std::string json = fmt::format(
        R"({{"clock": {{"frames": 1}}, "world": {{"solids": [{}]}}, "actors": {{"hero": {{"body": {}}}}}}})",
        solid, body);
    return fails_with([&] { play(json); }, cause);
  };
  EXPECT_TRUE(refuses(R"({"capsule": {"radius": 1, "height": 1}})", "", "twice the radius"));
  EXPECT_TRUE(refuses(R"({"ignores": ["mist"]})", "", "nothing has the tag 'mist'"));
  EXPECT_TRUE(refuses("{}", R"({"box": {"min": [0, 1, 0], "max": [1, 0, 1]}})", "below min"));
  EXPECT_TRUE(
      refuses("{}", R"({"convex": [[0, 0, 0], [1, 0, 0], [0, 0, 1], [1, 0, 1]]})", "one plane"));
}

}  // namespace
}  // namespace feelbench::test
