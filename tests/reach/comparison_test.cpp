#include <string>

#include "feelbench/base/text.hpp"
#include "searches.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

// The jumper's body is 0.8 m wide. It runs 0.1 m a frame, and its jump is 3.83 m high and lasts 48
// frames.

std::string block(double left, double bottom, double right, double top,
                  std::string_view more = "") {
  return fmt::format(R"({{"box": {{"min": [{}, {}], "max": [{}, {}]}}{}}})", left, bottom, right,
                     top, more);
}

Spec jumper_among(const std::vector<std::string>& solids, std::string_view more = "",
                  const std::vector<Override>& overrides = {}) {
  return jumper_in(fmt::format(R"({{"solids": [{}]{}}})", join(solids, ", "), more), overrides);
}

Json compare(const Spec& spec, const Override& change, std::string_view request = "{}") {
  const Spec after = spec.with({change});
  return map_ground(spec, &after, Json::parse(request, "request"));
}

double part_of(const Json& vector, std::size_t axis) { return vector.items().at(axis).number(); }

const Override& heavier() {
  static const Override change{"gravity", 55};  // 3.47 m high
  return change;
}

Spec step_with_chest(double height) {
  return jumper_among(
      {block(-1, -1, 2, 0), block(2, -1, 4, height)},
      fmt::format(R"(, "markers": {{"Chest": [3.5, {}], "Sign": [0, 0]}})", height));
}

TEST(ReachComparison, NamesLostMarkersAndShowsWhereTheOldRouteFallsShort) {
  const Spec spec = step_with_chest(3.8);
  const Json change = compare(spec, heavier());
  EXPECT_EQ(change.at("lost_markers"), Json::list({"Chest"}));
  ASSERT_EQ(change.at("lost").items().size(), 1U);
  ASSERT_EQ(change.at("breaks").items().size(), 1U);
  const Json& now = change.at("breaks").items()[0].at("now");
  EXPECT_NEAR(now.at("distance").number(), 3.8 - 3.47, 0.02);
  EXPECT_NEAR(part_of(now.at("position"), 0), 2 - 0.4, 0.01);

  const Json& lost = change.at("lost").items()[0];
  const Spec replay =
      spec.with({{"hero.input", lost.at("route")},
                 {"expect", Json::list({"count(hero.grounded and hero.pos.y > 3.7) > 0"})}});
  EXPECT_TRUE(run(replay.bind()).passed());
}

TEST(ReachComparison, LosesNothingThatOneFrameStillReaches) {
  // At 5.9 m/s the longest jump crosses 48 * 5.9 / 60 + 0.8 m, and a frame's run-up beyond that.
  const Spec spec = jumper_among({block(-3, -1, 0.5, 0), block(5.95, -1, 8, 0)});
  EXPECT_FALSE(has_losses(compare(spec, {"speed", 5.9})));
  EXPECT_TRUE(has_losses(compare(spec, {"speed", 5.5})));
}

TEST(ReachComparison, FindsAPitThatCanNoLongerBeLeft) {
  const auto pit = [](double depth) {
    return jumper_among({block(-1, -9, 1, 0), block(1, -9, 3, -depth), block(3, -9, 4, 5)});
  };
  const Json change = compare(pit(3.7), heavier());
  EXPECT_TRUE(change.at("lost").items().empty());
  ASSERT_EQ(change.at("trapped").items().size(), 1U);
  const Json& trap = change.at("trapped").items()[0];
  EXPECT_NEAR(part_of(trap.at("max"), 1), -3.7, 0.01);
  EXPECT_NEAR(part_of(trap.at("cut_off").at("max"), 1), 0, 0.01);
  EXPECT_TRUE(has_losses(change));
  // One can still be left, and the other never could.
  for (const double depth : {3.4, 3.9})
    EXPECT_FALSE(has_losses(compare(pit(depth), heavier()))) << depth;
}

TEST(ReachComparison, FindsATrapBeyondADropThatNeverLedBack) {
  const Spec spec = jumper_among(
      {block(-1, -19, 1, 0), block(1, -19, 3, -5), block(3, -19, 5, -8.7), block(5, -19, 6, 5)});
  const Json change = compare(spec, heavier());
  ASSERT_EQ(change.at("trapped").items().size(), 1U);
  EXPECT_NEAR(part_of(change.at("trapped").items()[0].at("max"), 1), -8.7, 0.01);
}

TEST(ReachComparison, LosesTheExitWithTheKeyToItsDoor) {
  const Spec spec = jumper_among(
      {block(-3, -1, 5, 0), block(2, 0, 2.5, 9, R"(, "tags": ["door"])"), block(-3, 0, -2, 3.8)},
      fmt::format(R"(, "triggers": {{"key": {}, "exit": {}}})", block(-2.9, 5.8, -2.7, 6),
                  block(4, 0, 5, 1)),
      {Override::parse(R"(hero.vars={"has_key": false})"),
       Override::parse(
           R"(hero.machine.after_move=["if overlaps(key): has_key = true", "body.ignores.door = has_key"])")});
  const Json change = compare(spec, heavier());
  EXPECT_EQ(change.at("lost_markers"), Json::list({"exit", "key"}));
  // What fails is the jump towards the key, not the walk through the door.
  for (const Json& entry : change.at("breaks").items())
    EXPECT_LT(part_of(entry.at("takeoff"), 0), 1.7);
}

TEST(ReachComparison, KeepsWhatALadderLeadsTo) {
  const Spec spec = spec_of(fmt::format(
      R"({{"dims": 2, "clock": {{"seconds": 1}}, "params": {{"wall_jump_speed": 0, "dash_speed": 0}},
      "world": {{"solids": [{}, {}], "triggers": {{"ladder": {}}}, "markers": {{"Loft": [2.5, 7]}}}},
      "actors": {{"hero": {{"machine": "platformer"}}}}}})",
      block(-1, -1, 2, 0), block(2, -1, 3, 7), block(1, 0, 2, 7)));
  const char* request = R"({"inputs": ["move", "jump"]})";
  const Json lower = compare(spec, {"jump_height", 1}, request);
  EXPECT_FALSE(has_losses(lower));
  EXPECT_TRUE(lower.at("after").at("markers").items().at(0).at("tightest").is_null());
  EXPECT_EQ(compare(spec, {"climb_speed", 0}, request).at("lost_markers"), Json::list({"Loft"}));
}

TEST(ReachComparison, CallsNothingLostWhenItIsCutShort) {
  const Spec spec = jumper_among({block(-1, -1, 90, 0)});
  const Json change = compare(spec, {"speed", 3}, R"({"budget": 20000})");
  EXPECT_FALSE(change.at("exhausted").flag());
  EXPECT_FALSE(has_losses(change));
  EXPECT_FALSE(change.at("before").at("ground").items().empty());
  EXPECT_EQ(change.at("undecided").items().size(), 1U);
}

TEST(ReachComparison, IsTheSameOnAnyNumberOfThreads) {
  const Spec spec = step_with_chest(3.8);
  const Spec after = spec.with({heavier()});
  EXPECT_EQ(map_ground(spec, &after, Json::object(), {1}),
            map_ground(spec, &after, Json::object(), {3}));
}

Spec gap_before_exit(double gap, const std::vector<Override>& overrides = {}) {
  return jumper_among({block(-1, -1, 3, 0), block(3 + gap, -1, 11, 0)},
                      R"(, "markers": {"Exit": [10.5, 0]})", overrides);
}

TEST(ReachTiming, IsTheNumberOfFramesInWhichAJumpClearsAGap) {
  const auto tightest = [](double gap) {
    return map_ground(gap_before_exit(gap), nullptr, Json::object())
        .at("markers")
        .items()
        .at(0)
        .at("tightest");
  };
  for (const double gap : {4.6, 5.0, 5.4}) {
    const Json found = tightest(gap);
    ASSERT_FALSE(found.is_null()) << gap;
    EXPECT_NEAR(found.at("frames").number(), (4.8 + 0.8 - gap) / 0.1, 1.01) << gap;
    EXPECT_EQ(found.at("inputs"), Json::list({"jump"}));
  }
  EXPECT_TRUE(tightest(3).is_null());
}

TEST(ReachTiming, IsThatOfTheEasiestRoute) {
  const Spec spec =
      jumper_among({block(-3, -1, 0.5, 0), block(2.8, 1.5, 3.8, 2), block(5.9, -1, 9, 0)},
                   R"(, "markers": {"Exit": [8.5, 0]})");
  EXPECT_TRUE(map_ground(spec, nullptr, Json::object())
                  .at("markers")
                  .items()
                  .at(0)
                  .at("tightest")
                  .is_null());
}

TEST(ReachRequirements, KeepMarkersInReachAndTheirTimingFair) {
  const auto broken = [](double gap, std::string_view keys) {
    return broken_requirements(
        gap_before_exit(gap, {Override::parse(fmt::format("reach=[{{{}}}]", keys))}));
  };
  EXPECT_TRUE(broken(5.4, R"("markers": true)").empty());
  EXPECT_EQ(broken(6.2, R"("markers": true)"),
            std::vector<std::string>{"expected Exit to be reachable"});
  EXPECT_TRUE(broken(6.2, R"("markers": "Ex*", "reachable": false)").empty());
  EXPECT_TRUE(broken(5.4, R"("markers": true, "least_window": 6)")
                  .at(0)
                  .starts_with("expected the way to Exit to allow 6"));
  EXPECT_TRUE(
      fails_with([&] { broken(3, R"("markers": ["Exti"])"); }, "no marker or trigger 'Exti'"));
  EXPECT_TRUE(fails_with([&] { broken(3, R"("markers": true, "goal": "true")"); },
                         "either a goal or markers"));
}

TEST(ReachGround, HasNoLedgeJustUnderTheTopOfAOneWaySolid) {
  for (const int height : {54, 56, 58, 60}) {
    const Spec spec = spec_of(fmt::format(
        R"({{"dims": 2, "unit": "px", "clock": {{"seconds": 1}}, "world": {{"solids": [{}, {}]}},
        "actors": {{"hero": {{"machine": "platformer"}}}}}})",
        block(-16, -16, 16, 0), block(-16, height - 16, 16, height, R"(, "one_way": true)")));
    const Json map = map_ground(spec, nullptr, Json::parse(R"({"inputs": ["jump"]})", "request"));
    for (const Json& ledge : map.at("ground").items()) {
      const double y = part_of(ledge.at("min"), 1);
      EXPECT_LT(std::min(std::abs(y), std::abs(y - height)), 0.5) << height;
    }
  }
}

TEST(ReachGround, CostsNoMoreForATimerThatRunsInCircles) {
  const auto frames_a_state = [](const Spec& spec) {
    const Json map = map_ground(spec, nullptr, Json::object({{"hold", 8}}));
    return map.at("simulated").number() / map.at("states").number();
  };
  const Spec plain = jumper_among({block(-3, -1, 3, 0)});
  const Spec looping = plain.with({Override::parse(R"(hero.machine.states={
    "a": {"transitions": [{"after": 0.1, "to": "b"}]}, "b": {"transitions": [{"after": 0.1, "to": "a"}]}})")});
  EXPECT_LT(frames_a_state(looping), 2 * frames_a_state(plain));
}

}  // namespace
}  // namespace feelbench::test
