#include "searches.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

constexpr const char* kAcross = "hero.grounded and hero.pos.x > 17";
constexpr const char* kCoarse = R"({"hold": 4})";
constexpr const char* kShortFloor = R"({"solids": [{"box": {"min": [-2, -1], "max": [12, 0]}}]})";

// The jump lasts 47 frames at 0.1 m a frame, and the body is 0.8 m wide: about 5.5 m in all.
TEST(ReachGoal, CrossesGapsUpToTheLengthOfAJump) {
  for (const double gap : {5.2, 5.45})
    EXPECT_TRUE(replays(search(gap_with({{"gap", gap}}), kAcross)));
}

TEST(ReachGoal, RefusesAWiderGapAndSaysHowNearItCame) {
  const ReachAnswer answer = search(gap_with({{"gap", 6}}), kAcross, kCoarse);
  ASSERT_TRUE(is_exhausted(answer));
  EXPECT_TRUE(answer.solution.is_null());
  EXPECT_EQ(answer.report.at("resolution").at("hold"), 4);
  // The last foothold is half a body past the edge at 10.
  EXPECT_NEAR(answer.report.at("nearest").at("distance").number(), 17 - 10.4, 0.11);
}

TEST(ReachGoal, FindsTheTopOfAJump) {
  const Spec spec = jumper_in(kShortFloor);
  const double apex = 20.0 * 20 / (2 * 50) - 20.0 / 60 / 2;
  EXPECT_TRUE(replays(search(spec, fmt::format("hero.pos.y > {}", apex - 0.01))));
  const Json report = search(spec, "hero.pos.y > 4", R"({"hold": 2})").report;
  EXPECT_NEAR(report.at("nearest").at("distance").number(), 4 - apex, 0.01);
}

TEST(ReachGoal, TellsRunningOutFromExhaustion) {
  const Spec spec = gap_with({{"gap", 6}});
  EXPECT_EQ(search(spec, kAcross, R"({"budget": 5000})").report.at("ending"), "budget");
  EXPECT_EQ(search(spec, kAcross, R"({"memory": 1})").report.at("ending"), "memory");
}

TEST(ReachGoal, IsTheSameOnAnyNumberOfThreads) {
  for (const double gap : {5.2, 6.0}) {
    const Spec spec = gap_with({{"gap", gap}});
    EXPECT_EQ(search(spec, kAcross, kCoarse, 1).report, search(spec, kAcross, kCoarse, 5).report);
  }
}

TEST(ReachGoal, WorksOnEveryMoverAndClock) {
  const std::vector<std::vector<Override>> variations{
      {Override::parse(R"(hero.mover={"model": "unity", "skin_width": 0.01})"),
       {"hero.machine.after_move", "if grounded: vel.y = 0"}},
      {{"clock.hz", 144}, {"clock.fixed_hz", 50}, {"clock.interpolate", true}},
      {{"clock.hz", 30}, {"clock.jitter", 0.005}},
      {{"hero.shaping.jump.delay", 0.1}}};
  for (std::vector<Override> overrides : variations) {
    overrides.push_back({"gap", 4.5});
    EXPECT_TRUE(replays(search(gap_with(overrides), kAcross))) << overrides[0].name;
  }
}

// The force gives it up to 8 m/s, and a jump lasts 0.8 s. With the body's width that is about 7 m.
TEST(ReachGoal, TakesARunUpWithARigidBody) {
  const Spec spec =
      gap_with({{"gap", 6.5},
                Override::parse(R"(hero.mover={"model": "rigid", "gravity": 50, "friction": 0})"),
                Override::parse(R"x(hero.machine.update=[
                  "add_force(vec(2 * (input.move.x * 8 - vel.x), 0))",
                  "if pressed(jump) and grounded: add_impulse(up * jump_velocity)"])x")});
  EXPECT_TRUE(replays(search(spec, kAcross)));
}

TEST(ReachGoal, NeedsADashInPixels) {
  const Spec spec = spec_of(R"({"dims": 2, "unit": "px", "clock": {"seconds": 1},
    "world": {"solids": [{"box": {"min": [0, -8], "max": [40, 0]}},
                         {"box": {"min": [140, -8], "max": [180, 0]}}]},
    "actors": {"hero": {"position": [10, 0], "machine": "precision"}}})");
  const char* goal = "hero.on_floor and hero.pos.x > 145";
  EXPECT_TRUE(replays(search(spec, goal)));
  EXPECT_TRUE(is_exhausted(search(spec, goal, R"({"inputs": ["move", "jump"], "hold": 8})")));
}

TEST(ReachGoal, CrossesAGapIn3DAndFindsAState) {
  const Spec spec = spec_of(R"({"clock": {"seconds": 1},
    "world": {"solids": [{"box": {"min": [-20, -1, -20], "max": [20, 0, 20]}},
                         {"box": {"min": [8, -1, 24], "max": [12, 0.5, 28]}}]},
    "actors": {"hero": {"position": [0, 0.1, 0], "machine": "rpg"}}})");
  EXPECT_TRUE(replays(search(spec, "hero.grounded and hero.pos.z > 25")));
  EXPECT_TRUE(replays(search(spec, "in_state(fly) and hero.pos.y > 15")));
}

TEST(ReachGoal, WalksAGridButNotThroughItsWalls) {
  const Spec spec = spec_of(R"({"dims": 2, "clock": {"seconds": 1},
    "world": {"grid": {"rows": [".#...#.", ".#.#.##", "...#..."]}},
    "actors": {"hero": {"cell": [0, 0], "mover": {"model": "grid"}}}})");
  EXPECT_TRUE(replays(search(spec, "hero.cell == vec(6, 2)")));
  const ReachAnswer walled = search(spec, "hero.cell == vec(6, 0)");
  ASSERT_TRUE(is_exhausted(walled));
  EXPECT_EQ(walled.report.at("nearest").at("distance"), 2);
}

TEST(ReachGoal, GoesFarWithoutALevel) {
  const Spec spec =
      spec_of(R"({"clock": {"seconds": 1}, "actors": {"hero": {"machine": "translate"}}})");
  EXPECT_TRUE(replays(search(spec, "distance(hero.pos, vec(70, 0, -45)) < 0.5")));
}

TEST(ReachGoal, WaitsForAPlatformAndRidesIt) {
  const Spec spec = jumper_in(R"({"solids": [
    {"box": {"min": [-2, -1], "max": [2, 0]}}, {"box": {"min": [22, -1], "max": [26, 0]}},
    {"box": {"min": [17, -1], "max": [19, 0]}, "waypoints": [[-12, 0]], "speed": 3, "wait": 1}]})");
  const ReachAnswer answer = search(spec, "hero.grounded and hero.pos.x > 23");
  ASSERT_TRUE(replays(answer));
  EXPECT_GT(answer.report.at("seconds").number(), 5);
}

TEST(ReachGoal, KeepsToDeadlinesAndWaitsForTimes) {
  const Spec spec = jumper_in(kShortFloor);
  EXPECT_TRUE(replays(search(spec, "hero.pos.x > 9 and time < 1.55")));
  EXPECT_TRUE(is_exhausted(search(spec, "hero.pos.x > 9 and time < 1.45", kCoarse)));
  EXPECT_TRUE(is_exhausted(search(spec, "hero.pos.x > 9", R"({"seconds": 1.45})")));
  EXPECT_TRUE(replays(search(spec, "time > 20 and hero.pos.y > 3")));
  EXPECT_TRUE(replays(search(spec, "since(hero.vel.x != 0) > 2 and 5 < hero.pos.x < 6")));
}

TEST(ReachGoal, FetchesKeysBeforeTheDoor) {
  const Spec spec = spec_of(R"({"dims": 2, "clock": {"seconds": 1},
    "world": {"solids": [{"box": {"min": [-12, -1], "max": [12, 0]}},
                         {"box": {"min": [6, 0], "max": [7, 9]}, "tags": ["door"]}],
      "triggers": {"red": {"box": {"min": [-11, 0], "max": [-10, 1]}},
                   "blue": {"box": {"min": [2, 4], "max": [3, 5]}},
                   "exit": {"box": {"min": [10, 0], "max": [11, 1]}}}},
    "actors": {"hero": {"body": {"box": [0.8, 1.6]}, "mover": {"model": "godot"},
      "vars": {"red": false, "blue": false},
      "machine": {"update": [
        "if pressed(hop) and grounded: vel.y = 20", "vel.y -= 50 * dt",
        "vel.x = (input.right - input.left) * 6",
        "if overlaps(red): red = true", "if overlaps(blue): blue = true",
        "body.ignores.door = red and blue"]}}}})");
  const ReachAnswer answer = search(spec, "overlaps(exit)");
  EXPECT_TRUE(replays(answer));
  EXPECT_EQ(answer.report.at("inputs").at("left"), Json::list({false, true}));
  EXPECT_TRUE(is_exhausted(search(spec, "overlaps(exit)", R"({"inputs": ["left", "right"]})")));
}

TEST(ReachGoal, HoldsAButtonForACharge) {
  const Spec spec = jumper_in(kShortFloor, {Override::parse(R"(hero.vars={"charge": 0})"),
                                            Override::parse(R"(hero.machine.update=[
        "if released(jump) and grounded and charge > 2: vel.y = 30",
        "charge = charge + dt if input.jump else 0", "vel.y -= 50 * dt"])")});
  EXPECT_TRUE(replays(search(spec, "hero.pos.y > 8")));
}

TEST(ReachGoal, KeepsTheTimelinesParameterChanges) {
  const Spec spec = jumper_in(
      kShortFloor,
      {Override::parse(R"(hero.input=[{"at": 12, "set": {"jump_velocity": 30}, "jump": true}])")});
  const ReachAnswer answer = search(spec, "hero.pos.y > 8");
  ASSERT_TRUE(replays(answer));
  EXPECT_GT(answer.report.at("seconds").number(), 12);
}

TEST(ReachGoal, TakesNoFramesForAGoalThatHoldsAtTheStart) {
  const ReachAnswer answer = search(gap_with(), "hero.pos.x < 1");
  EXPECT_TRUE(replays(answer));
  EXPECT_EQ(answer.report.at("frames"), 0);
}

TEST(ReachGoal, ReplaysAGoalThatEndsInAComment) {
  EXPECT_TRUE(replays(search(gap_with(), "hero.pos.x > 1  # the first step")));
}

TEST(ReachGoal, SaysThatAScriptFailedOnItsOwnInput) {
  const Spec spec = jumper_in(kShortFloor, {{"hero.machine.late_update", "facing = sqrt(pos.x)"}});
  EXPECT_TRUE(fails_with([&] { search(spec, "hero.pos.x > 9"); }, "input that the search tried"));
}

TEST(ReachGoal, NamesWhatIsWrongWithARequest) {
  const Spec spec = gap_with();
  EXPECT_TRUE(fails_with([&] { search(spec, "hero.groundd"); }, "hero.grounded"));
  EXPECT_TRUE(fails_with([&] { search(spec, "1", R"({"inputs": "jmp"})"); }, "'jump'"));
  EXPECT_TRUE(fails_with([&] { search(spec, "1", R"({"actor": "her"})"); }, "'hero'"));
  EXPECT_TRUE(fails_with([&] { search(spec, "1", R"({"budget": 0})"); }, "at least 1"));
}

TEST(ReachGoal, WritesASolutionThatFindsItsLevelFromAnotherFolder) {
  const TempFolder folder;
  const ReachAnswer answer = search(Spec::load("scenarios/levels/cave.json"), "hero.pos.x > 300");
  write_solution(answer.solution, folder.path("solution.json"));
  const Spec solution = Spec::load(folder.path("solution.json"));
  EXPECT_TRUE(solution.document().at("world").at("level").text().starts_with(".."));
  EXPECT_GT(Played(solution).last("hero.pos.x"), 300);
}

}  // namespace
}  // namespace feelbench::test
