#include "motion_support.hpp"

namespace feelbench::test {
namespace {

void add_course(Stage& stage) {
  stage.start.y = 3;
  stage.add_floor();
  stage.add(stage.slab(20, 0, 40, 2))["waypoints"] = Json::list({stage.point({0, 12, 0})});
  stage.solids.items().back()["speed"] = 20;
  stage.add(stage.slab(90, 0, 99, 99));
  stage.triggers["gate"] = stage.slab(60, 0, 61, 99);
}

TEST(ScriptedMoves, OneAtTheEndOfAScriptIsTheMoversOwn) {
  for_each_mover([](Stage& stage) {
    add_course(stage);
    std::vector<std::string> lines{kFall, "vel.x = 50", "if frame == 8: vel.y = 200"};
    const Played automatic = stage.play(150, lines);
    lines.emplace_back("move_and_slide()");
    const Played scripted = stage.play(150, lines);
    EXPECT_EQ(vectors(scripted, "hero.pos"), vectors(automatic, "hero.pos"));
    EXPECT_EQ(scripted.texts("hero.events"), automatic.texts("hero.events"));
  });
}

TEST(ScriptedMoves, ASolidKeepsToItsTimesAndIsFoundByAShape) {
  Stage stage;
  Json& lift = stage.add(stage.slab(20, 0, 30, 2));
  lift["name"] = "lift";
  lift["waypoints"] = Json::parse("[[0, 10], [0, 10], [0, 0]]", "test");
  lift["times"] = Json::parse("[0.1, 0.2, 0.5]", "test");
  stage.give("vars", R"({"met": 0})");
  const std::vector<double> met =
      stage.play(40, {"met = shape_meets(lift, vec(25, 12.9), vec(2, 2))"}).column("hero.met");
  for (std::size_t row = 0; row < met.size(); ++row)
    EXPECT_EQ(met[row], row % 30 >= 6 && row % 30 <= 12) << row;
}

TEST(ScriptedMoves, TheNextLineReadsTheResult) {
  for_each_mover([](Stage& stage) {
    stage.start.y = 5;
    stage.add_floor();
    stage.add(stage.slab(20, 0, 30, 99));
    stage.give("vars", R"({"across": [0, 0, 0], "down": [0, 0, 0]})");
    const Played played =
        stage.play(1, {"vel.x = 7", "let met = move(" + stage.vec({50, 0}) + ")",
                       "across = vec(pos.x, on_wall, met)", "move(" + stage.vec({0, -50}) + ")",
                       "down = vec(pos.y, grounded, vel.x)"});
    EXPECT_LT(distance(vectors(played, "hero.across").back(), {16, 1, 1}), 0.3);
    EXPECT_LT(distance(vectors(played, "hero.down").back(), {0, 1, 7}), 0.3);
    EXPECT_EQ(rows_with(played, "hit_wall"), std::vector{1});
    EXPECT_EQ(rows_with(played, "landed"), std::vector{1});
  });
}

TEST(ScriptedMoves, TriggersSeeEachLegOfTheWay) {
  for (const char* mover : {"translate", "godot"}) {
    Stage stage{.mover = mover};
    stage.triggers["corner"] = stage.slab(99, 0, 101, 9);
    stage.triggers["short_cut"] = stage.slab(49, 49, 51, 60);
    const Played played = stage.play(1, {"move(vec(100, 0))", "move(vec(0, 100))"});
    EXPECT_EQ(rows_with(played, "trigger_enter.corner"), std::vector{1});
    EXPECT_TRUE(rows_with(played, "trigger_enter.short_cut").empty());
    EXPECT_EQ(played.last("hero.teleported"), 0);
  }
}

TEST(ScriptedMoves, MoveAndCollideStopsWithoutSliding) {
  for_each_mover([](Stage& stage) {
    if (stage.mover == "pixel") return;  // It goes one axis at a time.
    stage.start.y = 10;
    stage.add_floor();
    stage.give("vars", R"({"seen": [0, 0, 0]})");
    const Played played = stage.play(1, {"let met = move_and_collide(" + stage.vec({15, -20}) + ")",
                                         "seen = vec(met.distance, met.normal.y, met.point.y)"});
    EXPECT_LT(distance(vectors(played, "hero.pos").back(), {7.5, 0, 0}), 0.15);
    EXPECT_LT(distance(vectors(played, "hero.seen").back(), {12.5, 1, 0}), 0.15);
    EXPECT_EQ(played.last("hero.grounded"), 0);
    EXPECT_EQ(rows_with(played, "collision_enter"), std::vector{1});
  });
}

TEST(ScriptedMoves, ABodyThatNeverSlidesStillSeesSolidsMove) {
  for_each_mover([](Stage& stage) {
    stage.add(stage.slab(10, -9, 20, 40))["velocity"] = stage.point({30, 0, 0});
    const Played played = stage.play(60, {"move_and_collide(" + stage.vec({2, 0}) + ")"});
    EXPECT_NEAR(played.last("hero.pos.x"), 10 + 30 - 4, 1.1);
  });
}

TEST(ScriptedMoves, OneOutsideTheUpdatesIsAnExtraMove) {
  Stage stage;
  stage.add(stage.slab(-99, 30, 99, 40));
  stage.give(
      "machine",
      R"json({"transitions": [{"if": "frame == 5 and pos.y < 1", "do": ["move(vec(0, 50))"]}]})json");
  const Played played = stage.play(10, {"vel.x = 60"});
  EXPECT_LT(distance(vectors(played, "hero.pos").back(), {10, 14, 0}), 0.3);
  EXPECT_EQ(rows_with(played, "hit_ceiling"), std::vector{5});
}

TEST(ScriptedMoves, EventsFollowThePhaseThatMoves) {
  Stage stage;
  stage.extra["clock"]["fixed_hz"] = 10;
  stage.add(stage.slab(8.5, -9, 20, 40));
  stage.give("machine", R"({"fixed_update": ["vel.x = 0"]})");
  EXPECT_EQ(rows_with(stage.play(20, {"move(vec(2, 0))"}), "hit_wall"), std::vector{3});
}

TEST(ScriptedMoves, ARoutineOfTheSameNameHidesTheFunction) {
  Stage stage;
  stage.give("machine", R"({"routines": {"move": ["vel.x = 60"]}})");
  EXPECT_NEAR(stage.play(10, {"move()"}).last("hero.pos.x"), 10, 1e-9);
}

TEST(ScriptedMoves, AreRefusedOnAGrid) {
  EXPECT_TRUE(fails_with(
      [] {
        play(
            R"json({"dims": 2, "clock": {"frames": 1}, "world": {"grid": {"rows": [".."]}}, "actors": {"hero": {
        "cell": [0, 0], "mover": {"model": "grid"}, "machine": {"update": ["move(vec(1, 0))"]}}}})json");
      },
      "the grid mover makes its own moves"));
}

TEST(SlideContacts, ListWhatTheLastMoveMet) {
  for_each_mover([](Stage& stage) {
    stage.add_floor();
    stage.add(stage.slab(20, 0, 30, 99))["tags"] = Json::list({"wall"});
    stage.give("vars", R"({"count": 0, "face": 0, "ground": 9, "beyond": 1})");
    stage.give("machine", R"json({"after_move": ["count = slide_count()",
        "let wall = 0 if has_tag(slide_collision(0).collider, wall) else 1",
        "face = slide_collision(wall).point.x * slide_collision(wall).normal.x",
        "ground = slide_collision(1 - wall).point.y", "beyond = slide_collision(2).hit"]})json");
    const Played played = stage.play(30, {kFall, "vel.x = 90"});
    EXPECT_EQ(played.last("hero.count"), 2);
    EXPECT_NEAR(played.last("hero.face"), -20, 1e-4);
    EXPECT_NEAR(played.last("hero.ground"), 0, 1e-4);
    EXPECT_EQ(played.last("hero.beyond"), 0);
  });
}

}  // namespace
}  // namespace feelbench::test
