#include "preset_support.hpp"

namespace feelbench::test {
namespace {

constexpr double kClimbSpeed = 4;
constexpr double kBodyHeight = 1.5;
constexpr const char* kPushUp = R"({"at": 0.25, "move": [0, 1]})";
constexpr const char* kLedge = R"(, {"box": {"min": [0.5, 0], "max": [99, 6]}})";
constexpr const char* kHatch = R"(, {"box": {"min": [-9, 5.8], "max": [9, 6]}, "one_way": true})";

/// The platformer by a ladder that is 1 m wide and 6 m high.
Played by_a_ladder(const std::string& input, const std::string& solids = "", double start_y = 0,
                   const std::vector<Override>& changes = {}) {
  return play(fmt::format(R"({{"dims": 2, "clock": {{"hz": 60, "seconds": 3}},
    "world": {{"solids": [{{"box": {{"min": [-99, -1], "max": [99, 0]}}}}{}],
               "triggers": {{"ladder": {{"box": {{"min": [-0.5, 0], "max": [0.5, 6]}}}}}}}},
    "actors": {{"hero": {{"position": [0, {}], "machine": "platformer", "input": [{}]}}}}}})",
                          solids, start_y, input),
              changes);
}

TEST(Ladders, AreClimbedAtOneSpeedAtAnyFrameRateAndHoldTheBody) {
  for (const double hz : {20, 60, 240}) {
    const Played run = by_a_ladder(kPushUp + std::string(R"(, {"at": 1.25, "move": [0, 0]})"), "",
                                   0, {{"clock.hz", hz}});
    EXPECT_NEAR(run.last("hero.pos.y"), kClimbSpeed, 1e-3) << hz;
    EXPECT_EQ(run.texts("hero.state").back(), "climb");
  }
}

TEST(Ladders, EndJustOverTheTopFromWhichItStepsOntoALedge) {
  for (const double hz : {20, 60, 240}) {
    const Played run = by_a_ladder(kPushUp + std::string(R"(, {"at": 2.5, "move": [1, 0]})"),
                                   kLedge, 0, {{"clock.hz", hz}});
    EXPECT_GE(value_at(run, "hero.pos.y", 2.5), 6);
    EXPECT_LE(highest(run, "hero.pos.y"), 6 + kBodyHeight / 16);
    EXPECT_NEAR(run.last("hero.pos.y"), 6, 1e-3);
    EXPECT_EQ(run.texts("hero.state").back(), "run");
  }
}

TEST(Ladders, LeadDownThroughAOneWayLedgeToTheFloor) {
  const Played run = by_a_ladder(R"({"at": 0.5, "move": [0, -1]})", kHatch, 6.01);

  EXPECT_NEAR(value_at(run, "hero.pos.y", 0.5), 6, 1e-3);
  EXPECT_NEAR(value_at(run, "hero.pos.y", 1.5), 6 - kClimbSpeed, 1e-3);
  EXPECT_NEAR(run.last("hero.pos.y"), 0, 1e-3);
  EXPECT_EQ(run.texts("hero.state").back(), "idle");
  EXPECT_EQ(run.last("hero.body.ignores.one_way"), 0);
}

TEST(Ladders, DoNotLeadThroughAOneWayLedgeOnWhichTheyStand) {
  const Played run =
      by_a_ladder(R"({"at": 0, "move": [0, -1]})", "", 2,
                  {Override::parse(R"(world.solids=[{"box": {"min": [-9, -0.2], "max": [9, 0]},
                                                     "one_way": true}])")});
  EXPECT_NEAR(run.last("hero.pos.y"), 0, 1e-3);
}

TEST(Ladders, GiveAFullJumpAndCatchAFall) {
  const Played run = by_a_ladder(kPushUp + std::string(R"(, {"at": 0.5, "move": [0, 0]},
      {"at": 1, "jump": true}, {"at": 1.5, "move": [0, 1]}, {"at": 1.55, "move": [0, 0]})"));

  EXPECT_NEAR(highest(run, "hero.pos.y"), kClimbSpeed / 4 + 3.5, 1e-3);
  EXPECT_NEAR(run.last("hero.pos.y"), value_at(run, "hero.pos.y", 1.5) + kClimbSpeed * 0.05, 1e-6);
}

TEST(Ladders, ChangeNothingUnlessTheyAreGrabbed) {
  const std::string input = R"({"at": 0.25, "jump": true}, {"at": 0.5, "move": [-1, 0]})";
  const Played none = by_a_ladder(input, "", 0, {Override::parse("world.triggers=null")});

  EXPECT_EQ(by_a_ladder(input).column("hero.pos.y"), none.column("hero.pos.y"));
  EXPECT_LT(highest(by_a_ladder(kPushUp, "", 0, {{"climb_speed", 0}}), "hero.pos.y"), 1e-3);
}

TEST(Ladders, LeadUpTheShaftOfLdtksPlatformerSample) {
  const char* level = "reference/levels/ldtk/Typical_2D_platformer_example.ldtk";
  REQUIRE_SHARED(level);
  // The shaft is one cell wide, and ends 11 cells up. The body starts too far left to fit it.
  const Played run = play(fmt::format(R"({{"dims": 2, "unit": "px", "clock": {{"seconds": 5}},
    "world": {{"level": {}}},
    "actors": {{"hero": {{"position": [399, 48], "machine": "platformer",
      "input": [{{"at": 0.2, "move": [0, 1]}}, {{"at": 1.5, "move": [1, 1]}}]}}}}}})",
                                      Json(shared(level)).dump()));

  EXPECT_NEAR(run.last("hero.pos.y"), 11 * 16, 0.01);
  EXPECT_EQ(run.texts("hero.state").back(), "run");
}

TEST(Ladders, AreClimbedIn3DByPushingAgainstTheirWall) {
  const Played run = play(R"({"clock": {"hz": 60, "seconds": 3},
    "world": {"solids": [{"box": {"min": [-99, -1, -99], "max": [99, 0, 99]}},
                         {"box": {"min": [1, 0, -9], "max": [99, 6, 9]}}],
              "triggers": {"rungs": {"box": {"min": [0.8, 0, -1], "max": [1, 6, 1]}, "tags": ["ladder"]}}},
    "actors": {"hero": {"machine": "platformer", "input": [{"at": 0, "move": [1, 0]}]}}})");

  EXPECT_NEAR(value_at(run, "hero.pos.y", 1.5) - value_at(run, "hero.pos.y", 0.5), kClimbSpeed,
              1e-3);
  EXPECT_NEAR(run.last("hero.pos.y"), 6, 1e-3);
  EXPECT_GT(run.last("hero.pos.x"), 3);
}

}  // namespace
}  // namespace feelbench::test
