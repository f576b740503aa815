#include <algorithm>

#include "feelbench/trace/table.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// The fighter `a` on a floor, with this input.
Json stage(std::string_view input, int frames = 120) {
  Json scenario = Json::parse(R"({"dims": 2,
    "world": {"solids": [{"box": {"min": [-500, -10], "max": [500, 0]}}]},
    "actors": {"a": {"position": [0, 0], "machine": "fighter"}}})",
                              "stage");
  scenario["clock"]["frames"] = frames;
  scenario["actors"]["a"]["input"] = Json::parse(input, "input");
  return scenario;
}

Json& add_opponent(Json& scenario) {
  return scenario["actors"]["b"] =
             Json::parse(R"({"position": [12, 0], "facing": 180, "machine": "fighter"})", "b");
}

/// The states in the order visited.
std::string visits(const Played& run, std::string_view channel = "a.state") {
  std::vector<std::string> states = run.texts(channel);
  states.erase(std::unique(states.begin(), states.end()), states.end());
  std::string text;
  for (const std::string& state : states) text += (text.empty() ? "" : " ") + state;
  return text;
}

int rows_in(const Played& run, std::string_view channel, std::string_view state) {
  const std::vector<std::string> states = run.texts(channel);
  return static_cast<int>(std::count(states.begin(), states.end(), state));
}

Table melee_table(const std::string& name) {
  const std::string path = "tests/combat/data/" + name;
  return Table::parse(read_text(path), path, {"weight"});
}

TEST(Fighter, ReachesEveryRecordedHopHeight) {
  const Table table = melee_table("melee.csv");
  ASSERT_EQ(table.rows(), 5U);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto value = [&](const std::string& name) {
      return table.number(row, table.require(name));
    };
    for (const std::string hop : {"full", "short"}) {
      Json scenario =
          stage(hop == "full" ? R"([{"frame": 5, "jump": true}])"
                              : R"([{"frame": 5, "jump": true}, {"frame": 6, "jump": false}])");
      for (const char* name : {"weight", "gravity", "fall_speed", "fast_fall_speed",
                               "jump_squat_frames", "full_hop_speed", "short_hop_speed"}) {
        scenario["params"][name] = value(name);
      }
      const Played run = play(scenario.dump());
      SCOPED_TRACE(std::string(table.cell(row, 0)) + " " + hop);
      EXPECT_NEAR(run.measure("a.jump_height"), value("recorded_" + hop + "_hop_height"), 0.01);
      const std::vector<double> grounded = run.column("a.grounded");
      EXPECT_EQ(std::count(grounded.begin() + 1, grounded.end(), 0),
                value("point_model_" + hop + "_hop_air_frames"));
      EXPECT_EQ(rows_in(run, "a.state", "jump_squat"), value("jump_squat_frames"));
    }
  }
}

TEST(Fighter, GivesEveryRecordedHitItsLaunchSpeedHitstunAndHitlag) {
  const Table table = melee_table("melee_hits.csv");
  ASSERT_EQ(table.rows(), 37U);
  Json scenario = stage(R"([{"frame": 2, "attack": true}])", 130);
  scenario["params"] = Json::object({{"blast_top", 1e4}, {"blast_side", 1e4}});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto value = [&](const std::string& name) {
      return table.number(row, table.require(name));
    };
    for (const std::string name : {"damage", "growth", "base", "angle"}) {
      scenario["params"]["jab_" + name] = value(name);
    }
    Json& victim = add_opponent(scenario);
    victim["params"]["weight"] = value("weight");
    victim["vars"]["percent"] = value("percent_before");
    const Played run = play(scenario.dump());
    SCOPED_TRACE(table.place(row).text());
    constexpr std::size_t kHit = 4;
    const double speed = length({run.column("b.vel.x")[kHit], run.column("b.vel.y")[kHit]}) / 60;
    EXPECT_NEAR(speed, value("recorded_launch_speed"), 0.001);
    const std::vector<double> x = run.column("b.pos.x");
    const std::vector<double> y = run.column("b.pos.y");
    int still = 0;
    while (x.at(kHit + still + 1) == x[kHit] && y[kHit + still + 1] == y[kHit]) ++still;
    EXPECT_EQ(still, value("recorded_hitlag"));
    EXPECT_EQ(rows_in(run, "a.state", "jab"), 17 + still);
    EXPECT_EQ(rows_in(run, "b.state", "hitstun") - still, value("recorded_hitstun"));
  }
}

TEST(Fighter, WalksTurnsCrouchesDashesAndRuns) {
  const Played run =
      play(stage(R"([{"frame": 2, "move": [0.5, 0]}, {"frame": 10, "move": [-0.5, 0]},
    {"frame": 20, "move": [0, -1]}, {"frame": 30, "move": [0, 0]}, {"frame": 35, "move": [1, 0]}])",
                 60)
               .dump());
  EXPECT_EQ(visits(run), "idle walk turn walk crouch idle dash run");
  EXPECT_NEAR(run.last("a.vel.x"), 2.2 * 60, 1e-9);
}

TEST(Fighter, JumpsOnceInTheAirAndFastFalls) {
  const Played run = play(stage(R"([{"frame": 2, "jump": true}, {"frame": 9, "jump": false},
    {"frame": 10, "jump": true}, {"frame": 11, "jump": false}, {"frame": 12, "jump": true},
    {"frame": 32, "move": [0, -1]}, {"frame": 34, "move": [0, 0]}])")
                              .dump());
  EXPECT_EQ(visits(run), "idle jump_squat full_hop double_jump fall fast_fall landing_lag idle");
  EXPECT_NEAR(run.column("a.vel.y")[33], -3.4 * 60, 1e-9);
  EXPECT_EQ(rows_in(run, "a.state", "landing_lag"), 4);
}

TEST(Fighter, LagsLongerIfItLandsDuringAnAerial) {
  const Played run = play(stage(R"([{"frame": 2, "jump": true}, {"frame": 3, "jump": false},
    {"frame": 8, "attack": true}])")
                              .dump());
  EXPECT_EQ(visits(run), "idle jump_squat short_hop aerial landing_lag idle");
  EXPECT_EQ(rows_in(run, "a.state", "landing_lag"), 15);
}

TEST(Fighter, BlocksASmashWithItsShield) {
  Json scenario =
      stage(R"([{"frame": 5, "move": [1, 0], "attack": true}, {"frame": 8, "move": [0, 0]}])", 70);
  add_opponent(scenario)["input"] = Json::parse(R"([{"frame": 1, "shield": true}])", "input");
  const Played run = play(scenario.dump());
  EXPECT_EQ(visits(run), "idle smash idle");
  EXPECT_EQ(visits(run, "b.state"), "idle shield");
  EXPECT_EQ(run.last("b.percent"), 0);
  EXPECT_GT(run.last("b.pos.x"), 13);
}

TEST(Fighter, IsKnockedOutAfterFallingOffTheStage) {
  Json scenario = stage("[]", 60);
  scenario.erase("world");
  EXPECT_EQ(visits(play(scenario.dump())), "idle fall knocked_out");
}

}  // namespace
}  // namespace feelbench::test
