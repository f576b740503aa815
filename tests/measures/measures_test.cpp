#include <cmath>

#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// `hero.pos.x` is 0, 1, 2, 3 and 4 at 0, 0.25, 0.5, 0.75 and 1 s.
Played play_ramp(std::string_view keys) {
  return play(fmt::format(R"({{"dims": 2, "clock": {{"hz": 4, "seconds": 1}},
    "actors": {{"hero": {{"velocity": [4, 0]}}}}, {}}})",
                          keys));
}

double ramp_measure(std::string_view expression) {
  return play_ramp(fmt::format(R"("measures": {{"m": "{}"}})", expression)).measure("m");
}

TEST(Measures, FunctionsOverTheRun) {
  EXPECT_EQ(ramp_measure("highest(hero.pos.x, time < 0.8)"), 3);
  EXPECT_EQ(ramp_measure("lowest(hero.pos.x, time > 0)"), 1);
  EXPECT_EQ(ramp_measure("mean(hero.pos.x)"), 2);
  EXPECT_EQ(ramp_measure("rms(hero.pos.x)"), std::sqrt(6.0));
  EXPECT_EQ(ramp_measure("percentile(hero.pos.x, 50)"), 2);
  EXPECT_EQ(ramp_measure("at(0.3, hero.pos.x)"), 2);
  EXPECT_EQ(ramp_measure("length(final(hero.pos) - at(0.25, hero.pos))"), 3);
  EXPECT_EQ(ramp_measure("first(hero.pos.x > 2)"), 0.75);
  EXPECT_EQ(ramp_measure("duration(hero.pos.x > 2)"), 0.5);
  EXPECT_EQ(ramp_measure("count(hero.pos.x % 2 == 1)"), 2);
}

TEST(Measures, AnArgumentThatMeansNothingIsRefused) {
  for (const char* percent : {"150", "-1", "final(hero.pos.x) * 30"}) {
    EXPECT_TRUE(
        fails_with([&] { ramp_measure(fmt::format("percentile(hero.pos.x, {})", percent)); },
                   "a percent from 0 to 100"));
  }
  EXPECT_TRUE(fails_with([] { ramp_measure("at(-1, hero.pos.x)"); }, "is given -1"));
  EXPECT_EQ(ramp_measure("percentile(hero.pos.x, 100)"), 4);
}

TEST(Measures, OneThatNeedsTheWholeRunTakesASecondPass) {
  EXPECT_EQ(ramp_measure("first(hero.pos.x >= final(hero.pos.x) / 2)"), 0.5);
  EXPECT_EQ(ramp_measure("at(first(hero.pos.x > 2), hero.pos.x)"), 3);
}

TEST(Measures, WhatNeverHappenedIsNullAndFailsEveryComparison) {
  const Played run = play_ramp(R"j("measures": {"never": "first(hero.pos.x < 0) + 1"},
    "expect": ["never < 9", "not never < 9", "never != 9", "not happened(never)"])j");

  EXPECT_TRUE(std::isnan(run.measure("never")));
  EXPECT_TRUE(std::isnan(ramp_measure("at(2, hero.pos.x)")));
  for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(run.result.expect[i].passed, i == 3) << i;
}

TEST(Measures, AFailedExpectationShowsItsValues) {
  EXPECT_EQ(play_ramp(R"j("expect": ["final(hero.pos.x) > 5"])j").result.expect[0].detail,
            "final(hero.pos.x) is 4");
}

TEST(ActorMeasures, FollowTheFormulasOfSteppedMotion) {
  // 0.5 m/s is gained or lost in each frame of 0.1 s.
  const Played run = play(R"j({"dims": 2, "clock": {"hz": 10, "seconds": 8}, "actors": {"hero": {
    "machine": {"update": ["vel.x = move_toward(vel.x, input.move.x * 4, 5 * dt)"]},
    "input": [{"at": 1, "move": [1, 0]}, {"at": 3, "move": [0, 0]},
              {"at": 4, "move": [1, 0]}, {"at": 6, "move": [-1, 0]}]}}})j");

  EXPECT_NEAR(run.measure("hero.top_speed"), 4, 1e-9);
  EXPECT_NEAR(run.measure("hero.time_to_top_speed"), 0.8, 1e-12);
  EXPECT_NEAR(run.measure("hero.stopping_time"), 0.8, 1e-12);
  EXPECT_NEAR(run.measure("hero.stopping_distance"), 0.1 * 0.5 * (7 * 8) / 2, 1e-12);
  EXPECT_NEAR(run.measure("hero.turn_around_time"), 0.9, 1e-12);
  EXPECT_EQ(run.measure("hero.input_to_motion"), 1);
  EXPECT_TRUE(std::isnan(run.measure("hero.jump_height")));
}

TEST(ActorMeasures, DescribeTheFirstJump) {
  // Launched at 20 against a gravity of 50, with the velocity updated first.
  const Played run(Spec::load("scenarios/jump.json"));

  EXPECT_NEAR(run.measure("hero.jump_height"), 4 - 20.0 / 120, 0.002);
  EXPECT_NEAR(run.measure("hero.time_to_apex"), 0.4, 1.01 / 60);
  EXPECT_NEAR(run.measure("hero.air_time"), 0.8, 1.01 / 60);
  EXPECT_NEAR(run.measure("hero.jump_distance"), 6 * run.measure("hero.air_time"), 0.01);
}

TEST(Frame, ANumberThatStopsBeingFiniteNamesItsFrameAndLine) {
  const auto divide = [] {
    play(R"j({"clock": {"frames": 9},
              "actors": {"hero": {"machine": {"update": ["vel.x = 1 / (5 - frame)"]}}}})j");
  };

  EXPECT_TRUE(fails_with(divide, "frame 5"));
  EXPECT_TRUE(fails_with(divide, "test.json:2:"));
  EXPECT_TRUE(fails_with(divide, "vel.x = 1 / (5 - frame)"));
}

}  // namespace
}  // namespace feelbench::test
