#include <cmath>

#include "feelbench/kernel/step.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

/// The stage is in pixels, of which the defaults take 16 to a metre.
constexpr double kRigidGravity = 9.81 * 16;
/// Box2D's skins hold a body up to 0.02 m from a solid.
constexpr double kRigidGap = 0.02 * 16;
constexpr double kRigidStep = 1.0 / 60;

template <class Test>
void for_each_rigid(const Test& test) {
  for (const int dims : {2, 3}) {
    for (const bool capsule : {false, true}) {
      SCOPED_TRACE(fmt::format("{}D {}", dims, capsule ? "capsule" : "box"));
      Stage stage{.mover = "rigid", .dims = dims, .capsule = capsule};
      test(stage);
    }
  }
}

TEST(Rigid, FallsUnderItsOwnGravityAndIsDampedAsItsEngineDoes) {
  for_each_rigid([](Stage& stage) {
    stage.give("mover", R"({"gravity_scale": 2, "linear_damping": 3})");
    const double kept = stage.dims == 2 ? 1 / (1 + 3 * kRigidStep) : 1 - 3 * kRigidStep;
    const double speed =
        2 * kRigidGravity * kRigidStep * kept * (1 - std::pow(kept, 30)) / (1 - kept);
    EXPECT_NEAR(stage.play(30, {}).last("hero.vel.y"), -speed, 1e-9);
  });
}

TEST(Rigid, AForceLastsOneStepAndBothItAndAnImpulseAreDividedByTheMass) {
  for_each_rigid([](Stage& stage) {
    stage.give("mover", R"({"gravity_scale": 0, "mass": 4})");
    const Played played =
        stage.play(10, {"if frame == 2: add_force(" + stage.vec({480, 0, 0}) + ")",
                        "if frame == 5: add_impulse(" + stage.vec({0, 20, 0}) + ")"});
    EXPECT_NEAR(played.last("hero.vel.x"), 480.0 / 4 * kRigidStep, 1e-12);
    EXPECT_NEAR(played.last("hero.vel.y"), 5, 1e-12);
  });
}

TEST(Rigid, AnImpulseShowsAtOnceIn2DAndWaitsForTheStepIn3D) {
  for_each_rigid([](Stage& stage) {
    stage.give("mover", R"({"gravity_scale": 0})");
    const Played played = stage.play(1, {"add_impulse(" + stage.vec({7, 0, 0}) + ")", "vel.x = 0"});
    EXPECT_EQ(played.last("hero.vel.x"), stage.dims == 2 ? 0 : 7);
  });
}

TEST(Rigid, LandsOnceAndLeavesTheGroundInTheStepOfAJump) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.start.y = 10;
    const Played played = stage.play(70, {"if frame == 60: vel.y = 100"});
    EXPECT_EQ(rows_with(played, "landed").size(), 1U);
    EXPECT_EQ(rows_with(played, "collision_enter"), rows_with(played, "landed"));
    EXPECT_EQ(rows_with(played, "left_ground"), std::vector<int>{60});
    EXPECT_EQ(vectors(played, "hero.floor_normal")[59], kUp);
    EXPECT_GT(played.column("hero.pos.y")[59], 0);
    EXPECT_LT(played.column("hero.pos.y")[59], kRigidGap);
  });
}

TEST(Rigid, ReportsWallsAndCeilings) {
  for_each_rigid([](Stage& stage) {
    stage.add(stage.slab(20, -100, 60, 100));
    stage.add(stage.slab(-100, 60, 20, 100));
    stage.give("mover", R"({"friction": 0, "friction_combine": "minimum"})");
    const Played played = stage.play(90, {"vel = " + stage.vec({60, 60, 0})});
    EXPECT_EQ(rows_with(played, "hit_wall").size(), 1U);
    EXPECT_EQ(rows_with(played, "hit_ceiling").size(), 1U);
    EXPECT_NEAR(played.last("hero.pos.x"), 16, kRigidGap);
    EXPECT_NEAR(played.last("hero.pos.y"), 44, kRigidGap);
  });
}

TEST(Rigid, FrictionSlowsItByTheCombinedCoefficientTimesGravity) {
  for_each_rigid([](Stage& stage) {
    stage.add(stage.slab(-5000, -16, 5000, 0))["friction"] = 0.1;
    stage.give("mover", R"({"friction": 0.4})");
    const std::vector<double> speed =
        stage.play(70, {"if frame == 30: vel.x = 200"}).column("hero.vel.x");
    // PhysX grips a flat face at two anchors, each with the whole weight.
    const double friction = stage.dims == 2 ? 0.2 : stage.capsule ? 0.25 : 0.5;
    EXPECT_NEAR(speed[40] - speed[70], friction * kRigidGravity / 2, 1e-6);
  });
}

TEST(Rigid, BouncesByTheCombinedBouncinessUnlessItComesSlowly) {
  for_each_rigid([](Stage& stage) {
    stage.add(stage.slab(-5000, -16, 5000, 0))["bounciness"] = 0.8;
    stage.give("mover", R"({"gravity_scale": 0})");
    stage.start.y = 3;
    const double bounciness = stage.dims == 2 ? 0.8 : 0.4;
    const Played fast = stage.play(30, {"if frame == 1: vel.y = -100"});
    EXPECT_NEAR(fast.last("hero.vel.y"), 100 * bounciness, 1e-9);
    EXPECT_EQ(rows_with(fast, "landed").size(), 1U);
    EXPECT_NEAR(stage.play(60, {"if frame == 1: vel.y = -15"}).last("hero.vel.y"), 0, 1e-9);
  });
}

TEST(Rigid, PassesAThinWallAtSpeedUnlessItIsContinuous) {
  for_each_rigid([](Stage& stage) {
    stage.add(stage.slab(45, -100, 46, 100));
    stage.give("mover", R"({"gravity_scale": 0})");
    EXPECT_GT(stage.play(10, {"vel.x = 1800"}).last("hero.pos.x"), 100);
    stage.hero["mover"]["continuous"] = true;
    const Played played = stage.play(10, {"vel.x = 1800"});
    EXPECT_NEAR(played.last("hero.pos.x"), 41, kRigidGap);
    EXPECT_EQ(rows_with(played, "hit_wall"), std::vector<int>{2});
  });
}

TEST(Rigid, JumpsUpThroughAOneWaySolidStandsOnItAndDropsThrough) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(-50, 28, 50, 30))["one_way"] = true;
    for (const bool continuous : {false, true}) {
      stage.hero["mover"]["continuous"] = continuous;
      const Played played = stage.play(200, {"if frame == 20: vel.y = 120",
                                             "body.ignores.one_way = frame > 130 and frame < 145"});
      EXPECT_NEAR(played.column("hero.pos.y")[130], 30, kRigidGap);
      EXPECT_EQ(played.column("hero.grounded")[130], 1);
      EXPECT_TRUE(rows_with(played, "hit_ceiling").empty());
      EXPECT_NEAR(played.last("hero.pos.y"), 0, kRigidGap);
      // A jump that falls short is not lifted onto it.
      EXPECT_LT(stage.play(120, {"if frame == 20: vel.y = 95"}).last("hero.pos.y"), 1);
    }
  });
}

TEST(Rigid, RidesAMovingSolidByFrictionAndIsPushedByOne) {
  for_each_rigid([](Stage& stage) {
    Stage pushed = stage;
    stage.add(stage.slab(-50, -16, 50, 0))["velocity"] = stage.point({20, 10, 0});
    const Played riding = stage.play(120, {});
    EXPECT_NEAR(riding.last("hero.vel.x"), 20, 1e-3);
    EXPECT_NEAR(riding.last("hero.pos.y"), 20, kRigidGap);
    EXPECT_EQ(riding.last("hero.grounded"), 1);
    stage.give("mover", R"({"friction": 0, "friction_combine": "minimum"})");
    EXPECT_NEAR(stage.play(120, {"vel.x = floor_velocity.x + 5"}).last("hero.motion.x"), 25, 1e-6);

    pushed.add_floor();
    pushed.add(pushed.slab(-30, 0, -10, 50))["velocity"] = pushed.point({30, 0, 0});
    EXPECT_NEAR(pushed.play(120, {}).last("hero.pos.x"), 54, kRigidGap);
  });
}

TEST(Rigid, AKinematicBodyMovesByItsVelocityAloneAndStillMeetsTriggers) {
  for_each_rigid([](Stage& stage) {
    stage.add(stage.slab(20, -100, 30, 100));
    stage.triggers["gate"] = stage.slab(40, -100, 41, 100);
    stage.give("mover", R"({"kinematic": true, "linear_damping": 5})");
    const std::string up = stage.vec({0, 99, 0});
    const Played played = stage.play(
        60, {"if frame == 1: vel.x = 60", "add_force(" + up + ")", "add_impulse(" + up + ")"});
    EXPECT_NEAR(distance(vectors(played, "hero.pos").back(), {60, 0, 0}), 0, 1e-9);
    EXPECT_EQ(rows_with(played, "trigger_enter.gate").size(), 1U);
    EXPECT_LT(stage.play(60, {"mover.kinematic = frame < 30"}).last("hero.pos.y"), -1);
  });
}

TEST(Rigid, StillFallsWhileItDoesNotCollide) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    EXPECT_NEAR(stage.play(60, {"body.collides = false"}).last("hero.vel.y"), -kRigidGravity, 1e-9);
  });
}

TEST(Rigid, AWallStopsItAmongMoreTilesThanItHasRoomFor) {
  for_each_rigid([](Stage& stage) {
    // In Box2D a box catches on tiles as small as these.
    if (stage.dims == 2 && !stage.capsule) return;
    for (int i = -40; i < 160; ++i) stage.add(stage.slab(i * 0.25, -8, (i + 1) * 0.25, 0));
    stage.add(stage.slab(20, 0, 60, 100));
    stage.start.y = 0.25;
    EXPECT_NEAR(stage.play(60, {"vel.x = 40"}).last("hero.pos.x"), 16, kRigidGap);
  });
}

TEST(Rigid, SlidesOverTheInnerEdgesOfAMeshOrAChainWithoutCatching) {
  for_each_rigid([](Stage& stage) {
    Json floor;
    for (int i = 0; i <= 40; ++i) {
      const double x = 7.0 * i - 20;
      if (stage.dims == 2) {
        floor["chain"].push(stage.point({x, 0, 0}));
        continue;
      }
      for (const double z : {-9, 9}) floor["mesh"]["vertices"].push(stage.point({x, 0, z}));
      if (i == 0) continue;
      floor["mesh"]["triangles"].push(Json::list({2 * i - 2, 2 * i - 1, 2 * i}));
      floor["mesh"]["triangles"].push(Json::list({2 * i - 1, 2 * i + 1, 2 * i}));
    }
    stage.add(floor);
    stage.give("mover", R"({"friction": 0, "friction_combine": "minimum"})");
    stage.start.y = 20;
    const Played played = stage.play(120, {"if frame == 1: vel.x = 100"});
    EXPECT_NEAR(played.last("hero.pos.x"), 200, 1e-6);
    EXPECT_NEAR(played.last("hero.pos.y"), 0, kRigidGap);
    EXPECT_EQ(rows_with(played, "landed").size(), 1U);
    EXPECT_TRUE(rows_with(played, "hit_wall").empty());
  });
}

TEST(Rigid, EveryShapeOfBodyRestsOnEveryShapeOfSolid) {
  const auto each_pair = [](int dims, std::initializer_list<const char*> bodies,
                            std::initializer_list<const char*> solids) {
    for (const char* body : bodies) {
      for (const char* solid : solids) {
        const Played played = play(fmt::format(
            R"({{"dims": {}, "clock": {{"hz": 50, "seconds": 1}}, "world": {{"solids": [{}]}},
                "actors": {{"hero": {{"position": {}, "body": {}, "mover": {{"model": "rigid"}}}}}}}})",
            dims, solid, dims == 2 ? "[0, 1]" : "[0, 1, 0]", body));
        // Between Box2D's slop, for two circles, and its two skins.
        EXPECT_NEAR(played.last("hero.pos.y"), 0.007, 0.013) << body << " on " << solid;
        EXPECT_EQ(played.last("hero.grounded"), 1) << body << " on " << solid;
      }
    }
  };
  each_pair(2,
            {R"({"box": [1, 2]})", R"({"circle": {"radius": 0.5}})",
             R"({"convex": [[-0.2, 0], [0.2, 0], [0.5, 1], [-0.5, 1]]})"},
            {R"({"circle": {"centre": [0, -2], "radius": 2}})", R"({"edge": [[-3, 0], [3, 0]]})",
             R"({"convex": [[-3, 0], [3, 0], [0, -2]]})"});
  each_pair(3,
            {R"({"box": [1, 2, 1]})", R"({"sphere": {"radius": 0.5}})",
             R"({"cylinder": {"radius": 0.5, "height": 2}})"},
            {R"({"sphere": {"centre": [0, -2, 0], "radius": 2}})",
             R"({"cylinder": {"centre": [0, -1, 0], "radius": 2, "height": 2}})",
             R"({"convex": [[-3, 0, -3], [3, 0, -3], [0, 0, 3], [0, -2, 0]]})"});
}

// The actor's own region is all that rollback and prediction put back.
TEST(Rigid, ResumesFromTheActorsOwnStateWithTheSameBits) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(30, 0, 60, 100));
    stage.give("mover", R"({"continuous": true})");
    const Played played =
        stage.play(90, {"add_force(" + stage.vec({300, 0, 0}) + ")", "if frame == 50: vel.y = 40"});
    Layout layout = played.setup.model->layout;
    const Region& region = layout.region("hero");
    std::vector<std::byte> saved(region.size());
    for (std::size_t row = 0; row + 1 < played.rows.size(); ++row) {
      State resumed = played.rows.back();
      region.save(played.rows[row], saved.data());
      region.restore(resumed, saved.data());
      resumed.moment = played.rows[row].moment;
      step(*played.setup.model, resumed);
      for (const char* channel : {"hero.pos", "hero.vel"}) {
        const VecSlot slot{layout.find(channel)->slot};
        ASSERT_EQ(resumed.get(slot), played.rows[row + 1].get(slot)) << row;
      }
    }
  });
}

TEST(Rigid, EachOfSeveralShapesMeetsTheSolidsOnItsLayers) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(10, 0, 12, 99))["collision_layer"] = Json::list({2});
    stage.add(stage.slab(40, 18, 60, 99));
    Json leg = stage.cast(Json::object(), {}, {}).at("body");
    leg["offset"] = stage.point({0, -3, 0});
    stage.hero["body"]["shapes"] = Json::list(
        {leg,
         Json::object({{"box", stage.point({20, 4, 8})}, {"offset", stage.point({0, 16, 0})}})});
    stage.start.y = 6;
    const Played played = stage.play(120, {"if frame > 30: vel.x = 40"});
    EXPECT_NEAR(played.last("hero.pos.x"), 30, kRigidGap);
    EXPECT_NEAR(played.last("hero.pos.y"), 3, kRigidGap);
    EXPECT_EQ(rows_with(played, "hit_wall").size(), 1U);
  });
}

TEST(Rigid, BlocksAnActorAndIsBlockedByItWithoutEitherCreeping) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.hero["solid"] = true;
    for (const std::string mover : {"rigid", "godot"}) {
      SCOPED_TRACE(mover);
      Json& guard = stage.add_solid_actor("guard", {30, 0.2}, {mover == "godot" ? kFall : "pass"});
      guard["mover"]["model"] = mover;
      for (const int speed : {60, 1500}) {
        const Played played = stage.play(90, {fmt::format("if frame > 10: vel.x = {}", speed)});
        EXPECT_NEAR(played.last("hero.pos.x"), 22, 1.01 * kRigidGap) << speed;
        EXPECT_NEAR(played.last("guard.pos.x"), 30, 0.05) << speed;
      }
      guard["machine"]["update"].push("vel.x = -60");
      const Played played = stage.play(90, {});
      EXPECT_NEAR(played.last("hero.pos.x"), 0, 0.05);
      EXPECT_NEAR(played.last("guard.pos.x"), 8, 1.01 * kRigidGap);
    }
  });
}

TEST(Rigid, TwoThatRubShouldersGainNoSpeed) {
  for_each_rigid([](Stage& stage) {
    stage.hero["solid"] = true;
    stage.give("mover", R"({"gravity_scale": 0})");
    stage.add_solid_actor("rival", {8.4, 0}, {"vel.x = -80"})["mover"]["gravity_scale"] = 0;
    const Played played = stage.play(30, {"vel.x = 80", "if frame == 20: vel.y = 5"});
    EXPECT_LT(std::abs(played.last("hero.vel.y")) + std::abs(played.last("rival.vel.y")), 5.01);
  });
}

TEST(Rigid, PushesAPushableOneByAForceUntilAWallStopsIt) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(50, 0, 90, 99));
    stage.hero["solid"] = true;
    stage.add_solid_actor("crate", {8.2, 0.2}, {})["pushable"] = true;
    const Played played = stage.play(120, {"add_force(" + stage.vec({300, 0, 0}) + ")"});
    EXPECT_NEAR(played.last("crate.pos.x"), 46, 1.01 * kRigidGap);
    EXPECT_NEAR(played.last("hero.pos.x"), 38, 2.02 * kRigidGap);
  });
}

TEST(Rigid, RidesAnotherActorAndAKinematicOneLiftsIt) {
  for_each_rigid([](Stage& stage) {
    stage.add_floor();
    stage.hero["solid"] = true;
    stage.start.y = 11;
    Json& mount = stage.add_solid_actor("mule", {0, 0.2}, {"if frame > 20: vel.x = 20"});
    mount["body"] = Json::object({{"box", stage.point({40, 10, 40})}});
    const Played carried = stage.play(100, {});
    EXPECT_GT(carried.last("mule.pos.x"), 20);
    EXPECT_NEAR(carried.last("hero.vel.x"), carried.last("mule.vel.x"), 0.1);
    EXPECT_NEAR(carried.last("hero.pos.y"), 10, 2 * kRigidGap);
    EXPECT_TRUE(rows_with(carried, "left_ground").empty());

    mount["mover"]["kinematic"] = true;
    mount["machine"]["update"] = Json::list({"if frame > 20: vel.y = 15"});
    const Played lifted = stage.play(100, {});
    EXPECT_NEAR(lifted.last("hero.pos.y"), 30.2, 1.01 * kRigidGap);
    EXPECT_EQ(lifted.last("hero.grounded"), 1);
  });
}

TEST(Rigid, RefusesAMoveWithinAScript) {
  const Stage stage{.mover = "rigid"};
  EXPECT_TRUE(fails_with([&] { std::ignore = stage.play(2, {"move_and_slide()"}); },
                         "makes its own moves"));
}

TEST(Rigid, BadSettingsAreRefusedByName) {
  Stage stage{.mover = "rigid"};
  EXPECT_TRUE(fails_with([&] { std::ignore = stage.play(2, {"mover.mass = 0"}); }, "mover.mass"));
  stage.add(stage.slab(0, 0, 1, 1))["friction"] = -1;
  EXPECT_TRUE(fails_with([&] { std::ignore = stage.play(2, {}); }, "friction"));
}

}  // namespace
}  // namespace feelbench::test
