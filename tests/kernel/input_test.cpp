#include "feelbench/kernel/model.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

Played play_input(std::string_view input, std::string_view shaping = "") {
  return play(
      fmt::format(R"j({{"dims": 2, "clock": {{"hz": 60, "seconds": 2}}, "actors": {{"hero": {{
    "vars": {{"presses": 0, "idle": 0}},
    "machine": {{"update": ["vel = input.move", "presses += pressed(jump)",
                            "idle = since(input.jump)"]}},
    "shaping": {{{}}}, "input": [{}]}}}}}})j",
                  shaping, input));
}

TEST(Input, GivenForOneFrameActsInTheStepToTheNextRow) {
  for (const char* when : {R"("frame": 3)", R"("at": 0.05)", R"("at": 0.04)"}) {
    const auto speed =
        play_input(fmt::format(R"({{{}, "move": [1, 0]}})", when)).column("hero.vel.x");
    EXPECT_EQ(speed[3], 0) << when;
    EXPECT_EQ(speed[4], 1) << when;
  }
}

TEST(Input, ATapShorterThanAFrameIsStillAPress) {
  const Played run = play_input(R"({"at": 0.101, "jump": true}, {"at": 0.102, "jump": false})");

  EXPECT_EQ(run.last("hero.presses"), 1);
}

TEST(Input, SinceIsVeryLargeUntilItsConditionFirstHolds) {
  const auto idle = play_input(R"({"frame": 30, "jump": true}, {"frame": 31, "jump": false})")
                        .column("hero.idle");

  EXPECT_GT(idle[30], 1e6);
  EXPECT_EQ(idle[31], 0);
  EXPECT_EQ(idle[37], 0.1);
}

TEST(Input, AnExpressionIsABot) {
  const Played run = play_input(R"({"at": 0, "move": ["1 if pos.x < 0.49 else 0", 0]})");

  EXPECT_NEAR(run.last("hero.pos.x"), 0.5, 1e-12);
}

TEST(Input, OneThatIsNeverReadDrawsAWarning) {
  const Played run = play_input(R"({"at": 0, "leap": true})");

  ASSERT_EQ(run.setup.model->warnings.size(), 1);
  EXPECT_NE(run.setup.model->warnings[0].find("never reads the input 'leap'"), std::string::npos);
}

TEST(Shaping, GetAxisRampsAtItsSensitivityAndSnapsOnReversal) {
  const auto axis =
      play_input(R"({"at": 0, "move": [1, 0]}, {"at": 1, "move": [-1, 0]},
                                  {"at": 1.5, "move": [0, 0]})",
                 R"("move": {"ramp": {"sensitivity": 3, "gravity": 6, "snap": true}})")
          .column("hero.input.move.x");

  EXPECT_NEAR(axis[10], 0.5, 1e-12);
  EXPECT_EQ(axis[20], 1);
  EXPECT_NEAR(axis[61], -0.05, 1e-12);
  EXPECT_NEAR(axis[95], -0.5, 1e-12);
}

TEST(Shaping, ADeadZoneSwallowsSmallPushesAndRescalesTheRest) {
  const auto axis = play_input(R"({"at": 0, "move": [0.1, 0.1]}, {"at": 1, "move": [0.6, 0]})",
                               R"("move": {"dead_zone": 0.2, "rescale": true})")
                        .column("hero.input.move.x");

  EXPECT_EQ(axis[30], 0);
  EXPECT_NEAR(axis[90], 0.5, 1e-12);
}

TEST(Shaping, ADelayAddsItsFrames) {
  const Played run = play_input(R"({"at": 0.5, "move": [1, 0]})", R"("move": {"delay": 0.05})");

  EXPECT_EQ(run.measure("hero.input_to_motion"), 1 + 3);
}

}  // namespace
}  // namespace feelbench::test
