#include "interaction/camp.hpp"

namespace feelbench::test {
namespace {

/// The hero has 10 wood, and runs `lines` at the start. An axe takes 3 wood and 2 s.
Spec workshop(std::string_view lines, std::string_view each_frame = "") {
  return camp(8, R"("recipes": {"axe": {"inputs": {"wood": 3}, "outputs": {"axe": 1}, "time": 2},
                                "ore": {"inputs": {"wood": 1}, "outputs": {"ore": 1}, "time": 0.5}},
      "stations": {"anvil": {"position": [5, 0]}},
      "nodes": {"tree": {"position": [0, 0], "tool": "axe"}}, )" +
                     hero(fmt::format(R"("inventory": {{"wood": 10}}, "tool": "axe",
      "machine": {{"enter": [{}], "update": [{}]}})",
                                      lines, each_frame)));
}

TEST(Crafting, OrdersAreMadeOneAfterAnother) {
  const Played played(workshop(R"j("craft(axe, 2)", "craft(ore)")j"));

  EXPECT_EQ(played.column("hero.inventory.wood")[0], 3);
  EXPECT_EQ(played.column("hero.queue.length")[0], 3);
  EXPECT_NEAR(played.column("hero.queue.time")[10], 3.5, 1e-9);
  EXPECT_EQ(rows_with(played, "hero", "crafted.axe"), (std::vector{20, 40}));
  EXPECT_EQ(rows_with(played, "hero", "crafted.ore"), std::vector{45});
}

TEST(Crafting, QueuesNoMoreThanCanBePaidFor) {
  const Played played(workshop(R"j("craft(axe, 99)")j"));

  EXPECT_EQ(played.last("hero.inventory.axe"), 3);
  EXPECT_EQ(played.last("hero.inventory.wood"), 1);
}

TEST(Crafting, ARecipeWithNoTimeIsDoneInTheSameFrameWithNoWait) {
  const Played played(workshop("", R"j("if frame == 5: craft(axe, 3)")j"),
                      {{"recipes.axe.time", 0}});

  EXPECT_EQ(played.column("hero.inventory.axe")[5], 3);
  EXPECT_EQ(played.measure("hero.queue_wait"), 0);
}

TEST(Crafting, WhatIsQueuedIsAtRiskAndNotYetUsable) {
  const Played played(workshop(R"j("craft(axe)")j", R"j("if frame % 15 == 0: interact()")j"));

  EXPECT_EQ(played.column("hero.carried")[10], 7);
  EXPECT_EQ(played.column("hero.at_risk")[10], 10);
  EXPECT_EQ(played.texts("hero.interaction")[15], "tree: wrong_tool (needs axe)");
  EXPECT_EQ(played.texts("hero.interaction")[30], "tree: used");
}

TEST(Crafting, DeathDropsTheInputsOfAllThatIsUnfinished) {
  const Played played(workshop(R"j("craft(axe, 3)")j", R"("if time >= 3: health = 0")"));

  EXPECT_EQ(played.measure("hero.value_lost"), 5 + 7);
  EXPECT_EQ(played.last("hero.at_risk"), 0);
}

TEST(Crafting, CancellingGivesTheInputsBack) {
  const Played played(workshop(R"j("craft(axe, 3)")j", R"j("if time >= 3: cancel_crafting()")j"));

  EXPECT_EQ(played.last("hero.inventory.axe"), 1);
  EXPECT_EQ(played.last("hero.inventory.wood"), 7);
}

TEST(Crafting, OnlyTimeSpentStandingIdleCountsAsWaiting) {
  const Played played(workshop(R"j("craft(axe, 3)")j", R"("vel.x = 1 if time <= 2.5 else 0")"));

  EXPECT_NEAR(played.measure("hero.queue_wait"), 6 - 2.5, 1e-9);
}

TEST(Crafting, WalkingBetweenFixedStepsOrWholePixelsIsNoWaiting) {
  const Spec walker = workshop(R"j("craft(axe, 3)", "vel.x = 2")j");
  const Override pixels = Override::parse(R"(hero.mover={"model": "pixel"})");
  const Override body = Override::parse(R"(hero.body={"box": [2, 2]})");

  EXPECT_EQ(Played(walker, {{"clock.fixed_hz", 4}}).measure("hero.queue_wait"), 0);
  EXPECT_EQ(Played(walker, {pixels, body}).measure("hero.queue_wait"), 0);
}

TEST(Crafting, PressingOnTheGroundIsStillWaiting) {
  const Played played(
      workshop(R"j("craft(axe, 3)")j", R"("vel.y = -2")"),
      {Override::parse(R"(world={"solids": [{"box": {"min": [-9, -1], "max": [9, 0]}}]})"),
       Override::parse(R"(hero.mover={"model": "unity"})"),
       Override::parse(R"(hero.body={"capsule": {"radius": 0.5, "height": 2}})"),
       Override::parse("hero.position=[0, 0.08]")});

  EXPECT_NEAR(played.measure("hero.queue_wait"), 6, 1e-9);
}

TEST(Crafting, ARecipeMayNeedAStation) {
  const Played played(workshop(R"("vel.x = 1")", R"j("if frame % 10 == 0: craft(axe)")j"),
                      {{"recipes.axe.station", "anvil"}});

  EXPECT_EQ(played.column("hero.queue.length")[39], 0);
  EXPECT_EQ(played.column("hero.queue.length")[40], 1);
}

}  // namespace
}  // namespace feelbench::test
