#include "interaction/camp.hpp"

namespace feelbench::test {
namespace {

const std::string kTree = R"("nodes": {"tree": {"position": [1, 0], "tool": ["axe", "saw"],
    "effects": [{"add": {"wood": {"hunter": 3, "default": 1}}}]}}, )";

TEST(Interaction, TheNearestSiteInRangeAnswersTheButton) {
  const Spec spec = camp(1, R"(
      "nodes": {"a": {"position": [1, 0], "effects": [{"add": {"wood": 1}}]},
                "b": {"position": [0, 0.5], "effects": [{"add": {"ore": 1}}]}}, )" +
                                hero(presses({0})));

  EXPECT_EQ(outcomes(Played(spec)), Rows{"b: used"});
  EXPECT_EQ(outcomes(Played(spec, {{"nodes.b.range", 0.4}})), Rows{"a: used"});
  EXPECT_EQ(outcomes(Played(spec, {{"nodes.b.range", 0.4}, {"nodes.a.range", 0.9}})),
            Rows{"out_of_range"});
}

TEST(Interaction, AHeldButtonActsOnceAtAnyFixedRate) {
  const Spec spec =
      camp(1, kTree + hero(R"("tool": "saw", "input": [{"at": 0, "interact": true}])"));

  for (const int rate : {3, 10, 50}) {
    EXPECT_EQ(Played(spec, {{"clock.fixed_hz", rate}}).last("hero.inventory.wood"), 1);
  }
}

TEST(Interaction, TheWrongToolDoesNothingAndTheTraceSaysWhy) {
  const Played played(camp(1, kTree + hero(R"("tool": "rod", )" + presses({0}))));

  EXPECT_EQ(played.last("hero.inventory.wood"), 0);
  EXPECT_EQ(played.texts("hero.interaction")[1], "tree: wrong_tool (needs axe or saw)");
  EXPECT_EQ(rows_with(played, "hero", "refused.wrong_tool"), std::vector{1});
  EXPECT_EQ(played.texts("hero.tool")[1], "rod");
}

TEST(Interaction, AToolThatIsAnItemMustBeCarried) {
  const Spec spec =
      camp(1, kTree + hero(R"("tool": "axe", "inventory": {"axe": 0}, )" + presses({0})));

  EXPECT_EQ(Played(spec).last("hero.inventory.wood"), 0);
  EXPECT_EQ(Played(spec, {{"actors.hero.inventory.axe", 1}}).last("hero.inventory.wood"), 1);
}

TEST(Interaction, AmountsDependOnTheClass) {
  const Spec spec = camp(1, kTree + hero(R"("tool": "saw", "class": "cook", )" + presses({0})));

  EXPECT_EQ(Played(spec).last("hero.inventory.wood"), 1);
  EXPECT_EQ(Played(spec, {{"actors.hero.class", "hunter"}}).last("hero.inventory.wood"), 3);
}

TEST(Interaction, ConditionsAndAmountsAreInTheActorsOwnNames) {
  const Played played(camp(2, R"("nodes": {"tree": {"position": [0, 0], "if": "skill > 0",
      "effects": [{"add": {"wood": "2 * skill"}}]}}, )" +
                                  hero(R"("vars": {"skill": 0},
      "machine": {"update": ["if time > 0.5: skill = 2.6"]}, )" +
                                       presses({0, 1}))));

  EXPECT_EQ(outcomes(played), (Rows{"tree: not_allowed", "tree: used"}));
  EXPECT_EQ(played.last("hero.inventory.wood"), 5);
}

TEST(Interaction, AnAmountLosesNoItemToRounding) {
  const Played played(camp(1, R"("nodes": {"tree": {"position": [0, 0],
      "effects": [{"add": {"wood": "100 * 1.15"}}]}}, )" +
                                  hero(presses({0}))));

  EXPECT_EQ(played.last("hero.inventory.wood"), 115);
}

TEST(Interaction, HealingStopsAtFullHealthAndThenCostsNothing) {
  const Played played(
      camp(3, R"("stations": {"bed": {"position": [0, 0], "cost": {"wood": 1},
      "effects": [{"heal": 40}]}}, )" +
                  hero(R"("health": 50, "inventory": {"wood": 5}, )" + presses({0, 1, 2}))));

  EXPECT_EQ(played.column("hero.health")[1], 90);
  EXPECT_EQ(played.last("hero.health"), 100);
  EXPECT_EQ(played.last("hero.inventory.wood"), 3);
  EXPECT_EQ(outcomes(played).back(), "bed: healthy");
}

TEST(Interaction, ARaisedEventReachesTheMachineInTheSameFrame) {
  const Played played(
      camp(1, R"("stations": {"bell": {"position": [1, 0], "effects": [{"raise": "rang"}]}}, )" +
                  hero(R"("machine": {"states": {"awake": {}, "asleep": {"transitions":
      [{"on": "rang", "if": "other.pos.x == 1", "to": "awake"}]}}, "initial": "asleep"}, )" +
                       presses({0}))));

  EXPECT_EQ(played.texts("hero.state")[1], "awake");
}

TEST(Interaction, AMoveTakesOnlyWhatIsThereAndWhatFits) {
  const Played played(camp(3, R"("stations": {"box": {"position": [0, 0], "capacity": 4,
      "effects": [{"move": {"wood": 3}}]}}, )" +
                                  hero(R"("inventory": {"wood": 5}, )" + presses({0, 1, 2}))));

  EXPECT_EQ(played.column("box.inventory.wood")[1], 3);
  EXPECT_EQ(played.last("box.inventory.wood"), 4);
  EXPECT_EQ(played.last("hero.inventory.wood"), 1);
  EXPECT_EQ(outcomes(played).back(), "box: no_room");
}

TEST(Interaction, LeavingTheRangeInterruptsAUseThatTakesTime) {
  const Spec spec = camp(3, R"("nodes": {"tree": {"position": [0, 0], "time": 2,
      "effects": [{"add": {"wood": 1}}]}}, )" +
                                hero(R"("velocity": [0, 0], )" + presses({0, 1})));
  const Played stays(spec);
  const Played leaves(spec, {{"actors.hero.velocity", Json::list({2, 0})}});

  EXPECT_EQ(outcomes(stays), (Rows{"tree: started", "tree: busy", "tree: used"}));
  EXPECT_EQ(rows_with(stays, "hero", "used.tree"), std::vector{20});
  EXPECT_EQ(outcomes(leaves), (Rows{"tree: started", "tree: interrupted", "out_of_range"}));
  EXPECT_EQ(leaves.last("hero.inventory.wood"), 0);
}

TEST(Interaction, WorksIn3DWithAnyMover) {
  const Played played = play(R"({"clock": {"hz": 10, "seconds": 3}, "items": {"ore": 1},
      "nodes": {"vein": {"position": [0, 0, 4], "range": 1, "effects": [{"add": {"ore": 1}}]}},
      "actors": {"hero": {"velocity": [0, 0, 2], )" +
                             presses({1, 2}) + "}}}");

  EXPECT_EQ(outcomes(played), (Rows{"out_of_range", "vein: used"}));
}

TEST(Interaction, GoToWalksToTheShoreOfANodeOutInALake) {
  const Spec spec = camp(5, R"(
      "world": {"grid": {"rows": ["....###", "....###", "....###"]}},
      "nodes": {"shoal": {"cell": [5, 1], "range": 2}},
      "actors": {"hero": {"cell": [0, 0], "mover": {"model": "grid"},
          "input": [{"at": 0, "go_to": "shoal"}, {"at": 4, "interact": true}]}})");
  const Played played(spec);

  EXPECT_EQ(last_cell(played, "hero"), cell(3, 1));
  EXPECT_EQ(outcomes(played), Rows{"shoal: used"});
  EXPECT_EQ(rows_with(Played(spec, {{"nodes.shoal.range", 1.9}}), "hero", "no_route").size(), 1);
}

TEST(Interaction, RefusesMistakesWithTheirCause) {
  const auto refuses = [](const std::string& keys, std::string_view part) {
    return fails_with(
        [&] { const Played played(camp(1, R"("nodes": {"tree": {)" + keys + "}}, " + hero(""))); },
        part);
  };
  const std::string effect = R"("position": [0, 0], "effects": )";

  EXPECT_TRUE(refuses("", "needs a position, a cell or a marker"));
  EXPECT_TRUE(refuses(R"("cell": [0, 0])", "the world has no grid"));
  EXPECT_TRUE(refuses(effect + R"([{"add": {"wod": 1}}])", "did you mean 'wood'"));
  EXPECT_TRUE(refuses(effect + R"([{"add": {"wood": -1}}])", "must be a whole number"));
  EXPECT_TRUE(refuses(effect + R"([{"add": {"wood": 1}, "heal": 1}])", "does one thing"));
  EXPECT_TRUE(refuses(effect + R"([{}])", "needs one of add"));
  EXPECT_TRUE(refuses(effect + R"([{"move": "all", "to": "her"}])", "no inventory 'her'"));
  EXPECT_TRUE(refuses(R"("position": [0, 0], "regrow": {"time": 1})", "with a stock"));
}

}  // namespace
}  // namespace feelbench::test
