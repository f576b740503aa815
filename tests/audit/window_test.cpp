#include <cmath>

#include "feelbench/audit/timing.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

using test::fails_with;

// A press on frame k acts in row k + 1, so frames 29 to 35 succeed.
constexpr std::string_view kParry = R"j({
  "clock": {"hz": 60, "seconds": 1}, "params": {"closes": 36},
  "actors": {"hero": {"input": [{"frame": 31, "parry": true}, {"frame": 33, "parry": false}]}},
  "windows": {"guard": {"press": "parry", "goal": "pressed(parry) and 30 <= frame <= closes"}}
})j";

/// The ground is there in rows 20 to 39.
constexpr std::string_view kLedge = R"j({
  "clock": {"hz": 60, "seconds": 1}, "params": {"coyote": 0, "buffer": 0},
  "actors": {"hero": {
    "vars": {"jumps": 0},
    "machine": {
      "update": ["if since(grounded) <= coyote and since(pressed(jump)) <= buffer and (grounded or pressed(jump)): jumps += 1"],
      "late_update": ["grounded = 20 <= frame < 40"]
    },
    "input": [{"frame": 30, "jump": true}]
  }},
  "windows": {"hop": {"press": "jump", "goal": "final(hero.jumps) > 0"}}
})j";

TEST(Window, CountsTheFramesOnEachSideOfThePress) {
  const test::Played run = test::play(kParry);
  EXPECT_EQ(run.measure("guard.early"), 2);
  EXPECT_EQ(run.measure("guard.late"), 4);
  EXPECT_EQ(run.measure("guard.frames"), 7);
  EXPECT_DOUBLE_EQ(run.measure("guard.seconds"), 7 / 60.0);
  EXPECT_DOUBLE_EQ(run.measure("guard.opens"), 29 / 60.0);
  EXPECT_DOUBLE_EQ(run.measure("guard.closes"), 35 / 60.0);
  for (const char* unmeasured : {"guard.success_rate", "guard.coyote_time", "guard.jump_buffer"})
    EXPECT_TRUE(std::isnan(run.measure(unmeasured))) << unmeasured;
}

TEST(Window, LeavesTheRunItselfAsWritten) {
  const std::vector<double> held = test::play(kParry).column("hero.input.parry");
  for (std::size_t row = 0; row < held.size(); ++row) EXPECT_EQ(held[row], row == 32 || row == 33);
}

TEST(Window, FindsTheNearestWindowWhenThePressMissesIt) {
  const test::Played missed = test::play(kParry, {{"closes", 30}});
  EXPECT_EQ(missed.measure("guard.frames"), 1);
  EXPECT_EQ(missed.measure("guard.late"), -2);
  const test::Played shut = test::play(kParry, {{"closes", 0}});
  EXPECT_EQ(shut.measure("guard.frames"), 0);
  EXPECT_TRUE(std::isnan(shut.measure("guard.early")));
  EXPECT_EQ(test::play(kParry, {{"windows.guard.range", 0.05}}).measure("guard.late"), 3);
}

TEST(Window, MovesTheReleaseTooAndStopsAtNeighbours) {
  const Json input = Json::parse(R"([{"frame": 5, "parry": true}, {"frame": 8, "parry": false},
    {"frame": 20, "parry": true}, {"frame": 24, "parry": false}, {"frame": 40, "parry": true}])",
                                 "");
  const auto measured = [&](const char* goal) {
    return test::play(
        kParry, {{"hero.input", input}, {"windows.guard.nth", 2}, {"windows.guard.goal", goal}});
  };
  const test::Played every_press = measured("count(pressed(parry)) >= 2");
  EXPECT_EQ(every_press.measure("guard.early"), 14);
  EXPECT_EQ(every_press.measure("guard.late"), 19);
  // Held for 3, 4 and 20 frames, unless they overlap.
  const test::Played whole = measured("near(duration(hero.input.parry), 27 / 60, 1e-9)");
  EXPECT_EQ(whole.measure("guard.early"), 12);
  EXPECT_EQ(whole.measure("guard.late"), 16);
}

TEST(Window, GivesTheRealCoyoteTimeAndBuffer) {
  const test::Played bare = test::play(kLedge);
  EXPECT_EQ(bare.measure("hop.frames"), 20);
  EXPECT_EQ(bare.measure("hop.coyote_time"), 0);
  EXPECT_EQ(bare.measure("hop.jump_buffer"), 0);
  // Only whole frames count: 0.11 s is 6 of them, and 0.06 s is 3.
  const test::Played kind = test::play(kLedge, {{"coyote", 0.11}, {"buffer", 0.06}});
  EXPECT_DOUBLE_EQ(kind.measure("hop.coyote_time"), 6 / 60.0);
  EXPECT_DOUBLE_EQ(kind.measure("hop.jump_buffer"), 3 / 60.0);
}

TEST(Window, SuccessRateFollowsTheNormalDistribution) {
  const auto below = [](double frames) { return std::erfc(-frames / 3 / std::sqrt(2.0)) / 2; };
  const auto rate = [](const char* aim, int seed) {
    return test::play(
               kParry,
               {{"windows.guard.timing_error", 0.05}, {"windows.guard.aim", aim}, {"seed", seed}})
        .measure("guard.success_rate");
  };
  // Three standard errors of 10,000 draws.
  constexpr double kChance = 3 * 0.5 / 100;
  EXPECT_NEAR(rate("press", 1), below(4.5) - below(-2.5), kChance);
  EXPECT_NEAR(rate("middle", 1), below(3.5) - below(-3.5), kChance);
  EXPECT_EQ(rate("press", 1), rate("press", 1));
  EXPECT_NE(rate("press", 1), rate("press", 2));
}

TEST(Window, MeasuresAndExpectationsCanUseIt) {
  const test::Played run =
      test::play(kParry, {{"measures.slack", "guard.early + at(guard.closes, frame)"},
                          {"expect", Json::list({"guard.frames == 7", "guard.late > 4"})}});
  EXPECT_EQ(run.measure("slack"), 37);
  EXPECT_TRUE(run.result.expect[0].passed);
  EXPECT_FALSE(run.result.expect[1].passed);
}

TEST(Window, CanBeAskedForWithoutBeingDeclared) {
  const Json asked = Json::object({{"press", "parry"}, {"goal", "first(pressed(parry)) > 0.5"}});
  const Json windows = timing_windows(test::spec_of(kParry), asked);
  ASSERT_EQ(windows.members().size(), 1);
  EXPECT_EQ(windows.at("window").at("early").number(), 1);
}

TEST(Window, RefusesWhatItCannotMeasure) {
  const auto refuses = [](const std::vector<Override>& changes, std::string_view cause) {
    return fails_with([&] { test::play(kParry, changes); }, cause);
  };
  EXPECT_TRUE(refuses({{"windows.guard.press", "pary"}}, "did you mean 'parry'"));
  EXPECT_TRUE(refuses({{"windows.guard.nth", 2}}, "hero's `input` has 1"));
  EXPECT_TRUE(refuses({{"measures.size", "guard.frames"}, {"windows.guard.goal", "size > 2"}},
                      "a window's result"));
  EXPECT_TRUE(
      refuses({{"actors.rival", Json::parse(R"({"input": [{"at": 0, "parry": true}]})", "")}},
              "choose one with `actor`"));
}

}  // namespace
}  // namespace feelbench
