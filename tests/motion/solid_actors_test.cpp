#include <cmath>

#include "feelbench/kernel/step.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

/// As `for_each_mover`, with a floor and a solid hero.
template <class Test>
void for_each_solid_hero(const Test& test) {
  for_each_mover([&](Stage& stage) {
    stage.add_floor();
    stage.hero["solid"] = true;
    test(stage);
  });
}

/// The least distance along x between two actors, over a run.
double nearest_between(const Played& played, const std::string& left, const std::string& right) {
  const std::vector<double> from = played.column(left + ".pos.x");
  const std::vector<double> to = played.column(right + ".pos.x");
  double least = kInfinity;
  for (std::size_t row = 0; row < from.size(); ++row) least = std::min(least, to[row] - from[row]);
  return least;
}

TEST(SolidActors, BlockAsAWallDoes) {
  for_each_solid_hero([](Stage& stage) {
    stage.add_solid_actor("guard", {30, 0}, {kFall})["tags"] = Json::list({"enemy"});
    stage.give("vars", R"({"felt": 0})");
    const Played played = stage.play(40, {kFall, "vel.x = 60", "felt = touches(enemy)"});
    EXPECT_NEAR(played.last("hero.pos.x"), 22, 2 * kRestingGap);
    EXPECT_NEAR(played.last("guard.pos.x"), 30, 2 * kRestingGap);
    EXPECT_EQ(played.last("hero.felt"), 1);
    EXPECT_EQ(rows_with(played, "hit_wall").size(), 1U);
  });
}

TEST(SolidActors, DoNotBlockWithoutTheKeyTheLayerOrCollisions) {
  const auto passes = [](std::string_view keys, const char* line) {
    Stage stage;
    Json& guard = stage.add_solid_actor("guard", {30, 0}, {line});
    guard["tags"] = Json::list({"enemy"});
    guard["solid"] = keys != "not solid";
    if (keys.starts_with('{')) stage.give("body", keys);
    return stage.play(60, {"vel.x = 60"}).last("hero.pos.x") > 59;
  };
  EXPECT_FALSE(passes("", "pass"));
  EXPECT_TRUE(passes("not solid", "pass"));
  EXPECT_TRUE(passes("", "body.collision_layer = 2"));
  EXPECT_TRUE(passes("", "body.collides = false"));
  EXPECT_TRUE(passes(R"({"ignores": ["enemy"]})", "pass"));
}

TEST(SolidActors, MeetHeadOnAtAnySpeedWithoutOverlapping) {
  for_each_solid_hero([](Stage& stage) {
    for (const int speed : {60, 6000}) {
      stage.add_solid_actor("rival", {41, 0}, {kFall, fmt::format("vel.x = -{}", speed)});
      const Played played = stage.play(40, {kFall, fmt::format("vel.x = {}", speed)});
      EXPECT_NEAR(nearest_between(played, "hero", "rival"), 8, 2 * kRestingGap) << speed;
    }
  });
}

TEST(SolidActors, CarryThoseThatStandOnThemWhicheverStepsFirst) {
  for_each_solid_hero([](Stage& stage) {
    for (const char* name : {"donkey", "mule"}) {
      stage.others = Json::object();
      Json& mount =
          stage.add_solid_actor(name, {}, {kFall, "vel.x = 60 if 20 < frame <= 60 else 0"});
      mount["body"] = Json::object({{"box", stage.point({20, 10, 20})}});
      stage.start.y = 12;
      const Played played = stage.play(70, {kFall});
      EXPECT_NEAR(played.last(std::string(name) + ".pos.x"), 40, 0.01) << name;
      EXPECT_LT(distance(vectors(played, "hero.pos").back(), {40, 10, 0}), 3 * kRestingGap) << name;
      EXPECT_TRUE(rows_with(played, "left_ground").empty()) << name;
    }
  });
}

TEST(SolidActors, OneThatNothingStopsIsAMovingPlatform) {
  for_each_solid_hero([](Stage& stage) {
    Json& lift = stage.add_solid_actor("lift", {}, {"vel.y = 30 if 20 < frame <= 60 else 0"});
    lift["mover"] = Json::object({{"model", "translate"}});
    lift["body"] = Json::object({{"box", stage.point({20, 2, 20})}});
    stage.start.y = 3;
    EXPECT_NEAR(stage.play(70, {kFall}).last("hero.pos.y"), 22, 2 * kRestingGap);

    lift["position"] = stage.point({-20, 0, 0});
    lift["body"] = Json::object({{"box", stage.point({20, 30, 20})}});
    lift["machine"]["update"] = Json::list({"vel.x = 60 if frame <= 40 else 0"});
    EXPECT_NEAR(stage.play(50, {kFall}).last("hero.pos.x"), 20 + 10 + 4, 2 * kRestingGap);
  });
}

TEST(SolidActors, OneThatNothingStopsCrushesNobodyThroughAThinWall) {
  for_each_solid_hero([](Stage& stage) {
    stage.add(stage.slab(10, 0, 11, 300));
    for (const int speed : {20, 200, 3000}) {
      Json& ram = stage.add_solid_actor(
          "ram", {-30, 0}, {fmt::format("vel.x = min({}, (-10 - pos.x) / dt)", speed)});
      ram["mover"] = Json::object({{"model", "translate"}});
      ram["body"] = Json::object({{"box", stage.point({40, 100, 40})}});
      EXPECT_LT(std::ranges::max(stage.play(90, {kFall}).column("hero.pos.x")), 6 + kRestingGap)
          << speed;
    }
  });
}

TEST(SolidActors, PushARowOfThemAtFullSpeedUntilAWallStopsIt) {
  for_each_solid_hero([](Stage& stage) {
    stage.add(stage.slab(80, 0, 90, 99));
    stage.add_solid_actor("crate", {20, 0}, {kFall})["pushable"] = true;
    stage.add_solid_actor("barrel", {35, 0}, {kFall})["pushable"] = true;
    const Played played = stage.play(80, {kFall, "vel.x = 60"});
    EXPECT_NEAR(played.column("hero.pos.x")[40], 40, 2 * kRestingGap);
    EXPECT_NEAR(played.last("barrel.pos.x"), 76, 2 * kRestingGap);
    EXPECT_NEAR(played.last("hero.pos.x"), 60, 5 * kRestingGap);
    EXPECT_GT(nearest_between(played, "hero", "crate"), 8 - kRestingGap);
    EXPECT_GT(nearest_between(played, "crate", "barrel"), 8 - kRestingGap);
  });
}

TEST(SolidActors, CarryAndPushByTheirOwnUpDirection) {
  constexpr const char* kFallLeft = "vel.x = -30 if grounded else vel.x - 900 * dt";
  const auto turn = [](Json& actor) { actor["mover"]["up_direction"] = Json::list({1, 0}); };
  Stage stage{.start = {13, 0, 0}};
  stage.add(stage.slab(-16, -500, 0, 500));
  stage.hero["solid"] = true;
  turn(stage.hero);
  Stage pushing = stage;
  turn(stage.add_solid_actor("mule", {4, 0}, {kFallLeft, "vel.y = 60 if 20 < frame <= 60 else 0"}));
  EXPECT_NEAR(stage.play(70, {kFallLeft}).last("hero.pos.y"), 40, 3 * kRestingGap);

  pushing.start.x = 4;
  Json& crate = pushing.add_solid_actor("crate", {4, 20}, {kFallLeft});
  crate["pushable"] = true;
  turn(crate);
  EXPECT_NEAR(pushing.play(40, {kFallLeft, "vel.y = 60"}).last("crate.pos.y"), 56, 3 * kRestingGap);
}

TEST(SolidActors, ARiderKeepsToWholePixelsOnOneThatDoesNot) {
  Stage stage{.mover = "pixel", .start = {0, 3, 0}};
  Json& lift =
      stage.add_solid_actor("lift", {}, {"vel = vec(25, 13) if frame > 20 else vec(0, 0)"});
  lift["mover"] = Json::object({{"model", "translate"}});
  lift["body"] = Json::object({{"box", stage.point({20, 2, 20})}});
  const Played played = stage.play(80, {kFall});
  for (const Vec3 feet : vectors(played, "hero.pos"))
    ASSERT_EQ(feet, (Vec3{std::round(feet.x), std::round(feet.y), 0}));
  EXPECT_EQ(played.last("hero.pos.x"), 25);
  EXPECT_NEAR(played.last("hero.pos.y"), 15, 1);
  EXPECT_TRUE(rows_with(played, "left_ground").empty());
}

TEST(SolidActors, AKinematicOneStepsBeforeThoseThatItPushes) {
  Stage stage;
  stage.hero["solid"] = true;
  stage.add_solid_actor("ram", {-10, 0}, {"vel.x = 60"})["mover"] =
      Json::object({{"model", "rigid"}, {"kinematic", true}});
  EXPECT_GT(nearest_between(stage.play(30, {}), "ram", "hero"), 8 - kRestingGap);
}

TEST(SolidActors, APushIsInterpolatedWithThePusher) {
  Stage stage;
  stage.extra["clock"] = Json::object({{"fixed_hz", 20}, {"interpolate", true}});
  stage.add_solid_actor("crate", {10, 0}, {})["pushable"] = true;
  const std::vector<double> crate = stage.play(40, {"vel.x = 60"}).column("crate.pos.x");
  for (std::size_t row = 20; row < crate.size(); ++row)
    EXPECT_NEAR(crate[row] - crate[row - 1], 1, 0.01);
}

TEST(SolidActors, ATeleportCarriesNobodyAndBlocksAtItsEnd) {
  for_each_solid_hero([](Stage& stage) {
    stage.add_solid_actor("ghost", {}, {kFall, "if frame == 10: pos = " + stage.vec({60, 0})});
    stage.start.y = 16.1;
    const Played played = stage.play(100, {kFall, "vel.x = 60 if frame > 30 else 0"});
    EXPECT_NEAR(played.column("hero.pos.x")[30], 0, kRestingGap);
    EXPECT_NEAR(played.last("hero.pos.x"), 52, 2 * kRestingGap);
  });
}

TEST(SolidActors, BlockWithEveryShapeOfTheirBodies) {
  Stage stage;
  stage.add_solid_actor("sign", {40, 0}, {})["body"] = Json::parse(R"({"shapes": [
      {"box": [2, 30]}, {"convex": [[0, 0], [20, -5], [20, 5]], "offset": [-10, 5]}]})",
                                                                   "body");
  EXPECT_NEAR(stage.play(40, {"vel.x = 60"}).last("hero.pos.x"), 20 - 4, 2 * kRestingGap);
}

/// Enough actors to be hashed, which run and jump at random in a pen.
Stage crowded(const char* mover) {
  Stage stage{.mover = mover, .start = {-10, 0, 0}};
  stage.hero["solid"] = true;
  stage.add_floor();
  stage.add(stage.slab(-40, 0, -30, 999));
  stage.add(stage.slab(170, 0, 180, 999));
  for (int index = 0; index < 12; ++index) {
    stage.add_solid_actor(fmt::format("a{}", index), {14.0 * index, 0},
                          {kFall, "if random() < 0.1: vel.x = random(-150, 150)",
                           "if grounded and random() < 0.03: vel.y = 220"})["pushable"] =
        index % 3 == 0;
  }
  return stage;
}

TEST(SolidActors, NoneInACrowdSinksIntoAnother) {
  for (const char* mover : {"godot", "unity", "pixel"}) {
    const Played played = crowded(mover).play(150, {kFall});
    double deepest = 0;
    for (const State& row : played.rows) {
      for (const auto& a : played.setup.model->actors) {
        for (const auto& b : played.setup.model->actors) {
          const Vec3 apart = row.get(a->body.pos) - row.get(b->body.pos);
          if (a != b)
            deepest = std::max(deepest, std::min(8 - std::abs(apart.x), 16 - std::abs(apart.y)));
        }
      }
    }
    EXPECT_LT(deepest, 2 * kRestingGap) << mover;
  }
}

TEST(SolidActors, ACrowdGoesOnFromASavedStateAsItDidBefore) {
  const Played played = crowded("godot").play(60, {kFall});
  const Region saved = played.setup.model->layout.persistent();
  std::vector<std::byte> bytes(saved.size());
  saved.save(played.rows[30], bytes.data());
  State state = played.rows.back();
  saved.restore(state, bytes.data());
  state.moment = played.rows[30].moment;
  for (int frame = 30; frame < 60; ++frame) step(*played.setup.model, state);
  for (const auto& actor : played.setup.model->actors)
    EXPECT_EQ(state.get(actor->body.pos), played.rows.back().get(actor->body.pos));
}

void add_copies(Stage& stage, const char* actor) {
  stage.extra["links"]["wan"]["latency"] = 0.1;
  for (const char* model : {"prediction", "rollback"}) {
    stage.extra["replicas"][model] = Json::object(
        {{"of", actor}, {"link", "wan"}, {"smoothing", Json::object({{"model", model}})}});
  }
  stage.extra["replicas"]["rollback"]["smoothing"]["input_delay"] = 0;
}

TEST(SolidActors, CopiesThatAreRunAgainMeetThemWhereTheyWere) {
  for (const char* mover : {"godot", "unity", "pixel"}) {
    for (const int fixed_hz : {0, 150}) {
      SCOPED_TRACE(fmt::format("{} at {}", mover, fixed_hz));
      Stage stage{.mover = mover};
      if (fixed_hz > 0) stage.extra["clock"]["fixed_hz"] = fixed_hz;
      stage.add_floor();
      stage.hero["solid"] = true;
      stage.add_solid_actor("crate", {10, 0}, {kFall})["pushable"] = true;
      stage.add_solid_actor("walker", {20, 0}, {kFall, "vel.x = 30"});
      stage.give("input", R"([{"frame": 10, "move": [1, 0]}, {"frame": 40, "move": [0, 0]}])");
      const std::vector<std::string> lines{kFall, "vel.x = 120 * input.move.x"};
      const Played alone = stage.play(70, lines);
      add_copies(stage, "hero");
      const Played played = stage.play(70, lines);

      EXPECT_NEAR(played.last("hero.pos.x"), 20 + 20 - 16, 1.1);
      EXPECT_EQ(vectors(played, "crate.pos"), vectors(alone, "crate.pos"));
      EXPECT_EQ(vectors(played, "hero.pos"), vectors(alone, "hero.pos"));
      EXPECT_EQ(played.measure("prediction.error_max"), 0);
      EXPECT_EQ(played.measure("prediction.corrections"), 0);
      // The peer learns of the start and of the stop late, and is right again each time.
      EXPECT_GT(played.measure("rollback.correction_max"), 0);
      EXPECT_EQ(played.column("rollback.error")[30], 0);
      EXPECT_EQ(played.last("rollback.error"), 0);
    }
  }
}

TEST(SolidActors, APredictedOneLearnsOfAPushLater) {
  Stage stage;
  stage.add_solid_actor("crate", {10, 0}, {})["pushable"] = true;
  add_copies(stage, "crate");
  const Played played = stage.play(60, {"vel.x = 60 if frame <= 20 else 0"});
  EXPECT_GT(played.measure("prediction.corrections"), 0);
  EXPECT_NEAR(played.last("prediction.pos.x"), 28, 2 * kRestingGap);
  EXPECT_EQ(played.last("prediction.error"), 0);
}

TEST(SolidActors, OnlyOneThatIsSolidAndCollidesCanBePushable) {
  Stage stage;
  stage.hero["pushable"] = true;
  EXPECT_TRUE(fails_with([&] { (void)stage.play(1, {}); }, "only a solid actor can be pushed"));
  stage.hero["solid"] = true;
  stage.mover = "translate";
  EXPECT_TRUE(
      fails_with([&] { (void)stage.play(1, {}); }, "solids do not stop its translate mover"));
}

}  // namespace
}  // namespace feelbench::test
