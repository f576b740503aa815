#include "motion_support.hpp"

namespace feelbench::test {
namespace {

TEST(OneWay, LetsABodyUpThroughItAndThenHoldsIt) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(-50, 28, 50, 30))["one_way"] = true;
    const Played played = stage.play(90, {kFall, "if frame == 5: vel.y = 300"});
    EXPECT_NEAR(played.last("hero.pos.y"), 30, kRestingGap);
    EXPECT_EQ(played.last("hero.grounded"), 1);
    EXPECT_TRUE(rows_with(played, "hit_ceiling").empty());
  });
}

TEST(OneWay, DoesNotStopABodyFromTheSide) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(20, 0, 40, 12))["one_way"] = true;
    EXPECT_NEAR(stage.play(60, {kFall, "vel.x = 60"}).last("hero.pos.x"), 60, 0.2);
  });
}

TEST(OneWay, HoldsABodyThatStartsOnItOrFallsOnItAtAnySpeed) {
  for_each_mover([](Stage& stage) {
    stage.add(stage.slab(-50, -0.01, 50, 0))["one_way"] = true;
    EXPECT_NEAR(stage.play(30, {kFall}).last("hero.pos.y"), 0, kRestingGap);
    stage.start.y = 777;
    for (const char* speed : {"3000", "40000", "1e7"}) {
      const Played played =
          stage.play(40, {fmt::format("vel.y = -30 if grounded else -{}", speed)});
      EXPECT_NEAR(played.last("hero.pos.y"), 0, kRestingGap) << speed;
    }
  });
}

TEST(OneWay, CanBeDroppedThroughByIgnoringItsTag) {
  for_each_mover([](Stage& stage) {
    stage.start.y = 41;
    stage.add_floor();
    stage.add(stage.slab(-50, 38, 50, 40))["one_way"] = true;
    const Played played =
        stage.play(70, {kFall, "body.ignores.one_way = 30 < frame and frame < 37"});
    EXPECT_NEAR(played.column("hero.pos.y")[30], 40, kRestingGap);
    EXPECT_NEAR(played.last("hero.pos.y"), 0, kRestingGap);
  });
}

TEST(OneWay, CatchesABodyOnASlopeThatMovesSideways) {
  for (int height = 3; height < 30; ++height) {
    Stage stage{.start = {0, static_cast<double>(height), 0}};
    stage.add(Json::parse(R"({"convex": [[-900, -270], [900, 270], [900, 267], [-900, -273]],
                              "one_way": true, "velocity": [-400, 0]})",
                          "test"));
    EXPECT_FALSE(rows_with(stage.play(30, {kFall}), "landed").empty()) << height;
  }
}

TEST(Platforms, CarryARiderInAnyDirection) {
  for (const Vec3 velocity : {Vec3{70, 0, 0}, {-40, 90, 20}, {25, -120, 0}, {0, 700, 0}}) {
    for (const bool one_way : {false, true}) {
      SCOPED_TRACE(fmt::format("rising at {}, one way {}", velocity.y, one_way));
      for_each_mover([&](Stage& stage) {
        stage.start.y = 1;
        Json& platform = stage.add(stage.box({-60, -4, -60}, {60, 0, 60}));
        platform["velocity"] = stage.point(velocity);
        platform["one_way"] = one_way;
        const Played played = stage.play(120, {kFall});
        const std::vector<Vec3> path = vectors(played, "hero.pos");
        const Vec3 expected{velocity.x, velocity.y, stage.dims == 3 ? velocity.z : 0};
        EXPECT_LT(distance(path[120] - path[60], expected), 0.2);
        const std::vector<double> grounded = played.column("hero.grounded");
        EXPECT_EQ(std::count(grounded.begin() + 60, grounded.end(), 0), 0);
      });
    }
  }
}

TEST(Platforms, LiftABodyThatStartsExactlyOnAOneWayOne) {
  for (const double speed : {11, 37, 53, 290}) {
    for_each_mover([&](Stage& stage) {
      Json& lift = stage.add(stage.slab(-40, -8, 40, 0));
      lift["one_way"] = true;
      lift["velocity"] = stage.point({0, speed, 0});
      const Played played = stage.play(60, {kFall});
      // A `godot` rider is a step behind.
      EXPECT_NEAR(played.column("hero.pos.y").back(), speed, speed / 60 + kRestingGap) << speed;
    });
  }
}

TEST(Platforms, LetGoOfARiderThatIsTeleported) {
  for_each_mover([](Stage& stage) {
    // Godot carries it for one more step.
    if (stage.mover == "godot") return;
    stage.add(stage.slab(-40, -8, 40, 0))["velocity"] = stage.point({120, 0, 0});
    const Played played = stage.play(20, {kFall, "if frame == 10: pos.x = -300"});
    EXPECT_NEAR(played.column("hero.pos.x").back(), -300, 1e-9);
  });
}

TEST(Platforms, TakeARiderRoundTheirWaypoints) {
  for_each_mover([](Stage& stage) {
    Json& platform = stage.add(stage.box({-20, -4, -20}, {20, 0, 20}));
    platform["waypoints"] = Json::list({stage.point({60, 0, 0}), stage.point({60, 60, 0})});
    platform["speed"] = 120;
    platform["wait"] = 0.5;
    const std::vector<Vec3> path = vectors(stage.play(260, {kFall}), "hero.pos");
    // Each stop takes half a second, as does each leg.
    EXPECT_LT(distance(path[75], {60, 0, 0}), 0.2);
    EXPECT_LT(distance(path[135], {60, 60, 0}), 0.2);
    EXPECT_LT(distance(path[195], {60, 0, 0}), 0.2);
    EXPECT_LT(distance(path[255], {0, 0, 0}), 0.2);
  });
}

TEST(Platforms, DoNotCarryARiderThroughAWall) {
  for_each_mover([](Stage& stage) {
    stage.add(stage.slab(-500, -4, 20, 0))["velocity"] = stage.point({90, 0, 0});
    stage.add(stage.slab(50, 1, 51, 100));
    EXPECT_NEAR(stage.play(90, {kFall}).last("hero.pos.x"), 46, 0.2);
  });
}

TEST(Platforms, DoNotCrushABodyThroughAThinFloorOrWall) {
  for (const double speed : {20.0, 200.0, 3000.0}) {
    SCOPED_TRACE(speed);
    for_each_mover([&](Stage& stage) {
      stage.add(stage.slab(-500, -1, 500, 0));
      stage.add(stage.slab(10, 0, 11, 300));
      const auto crush = [&](Json crusher, Vec3 stroke) {
        Stage press = stage;
        crusher["waypoints"] = Json::list({stage.point(stroke)});
        crusher["speed"] = speed;
        crusher["wait"] = 0.25;
        press.add(crusher);
        for (const Vec3 feet : vectors(press.play(130, {kFall}), "hero.pos")) {
          ASSERT_GT(feet.y, -kRestingGap);
          ASSERT_LT(feet.x, 6 + kRestingGap);
        }
      };
      crush(stage.slab(-60, 20, 10, 60), {0, -20, 0});
      crush(stage.slab(-50, 0, -10, 100), {20, 0, 0});
    });
  }
}

}  // namespace
}  // namespace feelbench::test
