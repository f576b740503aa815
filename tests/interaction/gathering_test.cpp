#include "interaction/camp.hpp"

namespace feelbench::test {
namespace {

const std::string kTireless = R"j("machine": {"states": {"working": {"enter": ["interact()"],
    "transitions": [{"on": "used", "to": "working"}]}}})j";

TEST(Gathering, KeepsTheSamePaceAtAnyFrameRate) {
  const Spec spec = camp(10, R"("nodes": {"tree": {"position": [0, 0], "time": 0.37,
      "effects": [{"add": {"wood": 1}}]}}, )" +
                                 hero(kTireless));

  for (const int hz : {4, 30, 144}) {
    EXPECT_EQ(Played(spec, {{"clock.hz", hz}}).last("hero.inventory.wood"), 27) << hz;
  }
}

TEST(Gathering, ANodeRunsOutAndGrowsBack) {
  const Spec spec = camp(12, R"("nodes": {"tree": {"position": [0, 0], "stock": 3,
      "regrow": {"time": 3, "when": "used"}, "effects": [{"add": {"wood": 2}}]}}, )" +
                                 hero(presses({0, 1, 2})));
  const Played played(spec);
  const std::vector<double> stock = played.column("tree.stock");
  const Played late(spec, {{"nodes.tree.regrow.when", "empty"}});

  EXPECT_EQ(played.last("hero.inventory.wood"), 3);
  EXPECT_EQ(outcomes(played).back(), "tree: depleted");
  EXPECT_EQ((std::vector{stock[29], stock[30], stock[60], stock[90], stock[120]}),
            (std::vector{0.0, 1.0, 2.0, 3.0, 3.0}));
  EXPECT_EQ(late.column("tree.stock")[39], 0);
  EXPECT_EQ(late.column("tree.stock")[40], 1);
}

TEST(Gathering, WhatDoesNotFitStaysInTheNode) {
  const Played played(camp(2, R"("nodes": {"tree": {"position": [0, 0], "stock": 9,
      "effects": [{"add": {"wood": 5}}]}}, )" +
                                  hero(R"("capacity": 2, )" + presses({0, 1}))));

  EXPECT_EQ(played.last("tree.stock"), 7);
  EXPECT_EQ(outcomes(played).back(), "tree: no_room");
}

TEST(Gathering, NoiseBringsAHunterFromWithinItsRadius) {
  const Spec spec = camp(6, R"j("world": {"grid": {"rows": ["........"]}},
      "nodes": {"tree": {"cell": [0, 0], "noise": 7, "effects": [{"add": {"wood": 1}}]}},
      "actors": {"wolf": {"cell": [7, 0], "mover": {"model": "grid"}, "machine": {"states": {"idle":
                    {"transitions": [{"on": "noise", "do": ["go_to(cell_at(other.pos))"]}]}}}},
                 "hero": {"cell": [1, 0], "mover": {"model": "grid"}, )j" +
                                presses({0}) + "}}");
  const Played played(spec);

  EXPECT_EQ(rows_with(played, "wolf", "noise.tree"), std::vector{1});
  EXPECT_TRUE(rows_with(played, "hero", "noise").empty());
  EXPECT_EQ(last_cell(played, "wolf"), cell(2, 0));
  EXPECT_EQ(last_cell(Played(spec, {{"nodes.tree.noise", 6.9}}), "wolf"), cell(7, 0));
}

TEST(Death, DropsWhatIsCarriedForOthersAndSparesTheStash) {
  const Played played(camp(6, R"j(
      "stations": {"chest": {"position": [-1, 0], "stash": true, "effects": [{"move": {"ore": 3}}]}},
      "actors": {"hero": {"inventory": {"ore": 4, "wood": 5},
                          "machine": {"update": ["if time >= 2: health = 0"]}, )j" +
                                  presses({0}) + R"(}, "thief": {"position": [1, 0], )" +
                                  presses({3}) + "}}"));

  EXPECT_EQ(rows_with(played, "hero", "died"), std::vector{20});
  EXPECT_EQ(played.column("hero.drop.value")[20], 7);
  EXPECT_EQ(played.last("hero.carried") + played.last("hero.drop.value"), 0);
  EXPECT_EQ(played.last("thief.inventory.wood"), 5);
  EXPECT_EQ(played.last("chest.inventory.ore"), 3);
  EXPECT_EQ(played.measure("hero.value_lost"), 7);
  EXPECT_NEAR(played.measure("hero.value_banked_per_minute"), 6 * 60 / 6.0, 1e-9);
  EXPECT_NEAR(played.measure("hero.value_at_risk"), (13 * 0.1 + 7 * 1.9) / 6, 1e-9);
  EXPECT_EQ(played.measure("hero.value_at_risk_max"), 13);
}

TEST(Death, WhatItsOwnerPicksUpAgainIsNotLost) {
  const Played played(camp(3, hero(R"j("inventory": {"wood": 5}, "respawn": {"after": 1},
      "machine": {"update": ["if frame == 1: health = 0"]}, )j" +
                                   presses({2}))));

  EXPECT_EQ(rows_with(played, "hero", "respawned"), std::vector{11});
  EXPECT_EQ(played.column("hero.lost")[15], 5);
  EXPECT_EQ(played.measure("hero.value_lost"), 0);
  EXPECT_EQ(played.last("hero.inventory.wood"), 5);
}

TEST(Death, EndsARouteAndRespawnsInAFreeCell) {
  const Played played(camp(4, R"j("world": {"grid": {"rows": ["........"]}}, "actors": {
      "hero": {"cell": [3, 0], "mover": {"model": "grid"}, "respawn": {"after": 1, "cell": [0, 0]},
               "machine": {"update": ["if frame == 9: health = 0"]}, "input": [{"at": 0, "go_to": [7, 0]}]},
      "guard": {"cell": [0, 0], "mover": {"model": "grid"}}})j"));
  const std::vector<double> columns = played.column("hero.cell.x");

  EXPECT_EQ((std::vector{columns[18], columns[19], columns[40]}), (std::vector{5.0, 1.0, 1.0}));
  EXPECT_EQ(played.column("hero.pos.x")[19], 1.5);
  EXPECT_NEAR(played.measure("hero.top_speed"), 2, 1e-9);
}

TEST(Transfers, NeverCreateOrLoseAnything) {
  const std::string bot = R"j({"inventory": {"ore": 7, "wood": 9}, "capacity": 20,
      "respawn": {"after": 0.2}, "machine": {"update": [
          "pos = vec(random(6), 0)", "interact()", "if random() < 0.1: health = 0"]}})j";
  const Spec spec =
      camp(60, fmt::format(R"j("seed": 0, "actors": {{"a": {0}, "b": {0}}}, {1})j", bot, R"j(
      "stations": {"put": {"position": [0, 0], "capacity": 11, "effects": [{"move": "all"}]},
                   "take": {"position": [3, 0], "effects": [{"move": {"ore": "random(9)", "wood": "all"}, "from": "put"}]},
                   "give": {"position": [6, 0], "users": "a", "effects": [{"move": {"wood": 2}, "to": "b"}]}})j"));

  for (int seed = 0; seed < 5; ++seed) {
    const Played played(spec, {{"seed", seed}});
    std::vector<double> total(played.rows.size());
    for (const char* name : {"a.carried", "b.carried", "a.drop.value", "b.drop.value",
                             "put.inventory.wood", "put.inventory.ore", "put.inventory.ore"}) {
      const std::vector<double> part = played.column(name);
      for (std::size_t row = 0; row < part.size(); ++row) total[row] += part[row];
    }

    EXPECT_EQ(total, std::vector<double>(total.size(), 2 * (7 * 2 + 9)));
    EXPECT_GT(played.measure("a.uses"), 50);
    EXPECT_GT(played.measure("a.deaths"), 20);
  }
}

}  // namespace
}  // namespace feelbench::test
