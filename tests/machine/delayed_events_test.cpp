#include "feelbench/audit/audit.hpp"
#include "feelbench/kernel/step.hpp"
#include "reach/searches.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// One second of an actor `a`, with a variable `n`.
Spec delaying(std::string_view machine, int hz = 10, std::string_view input = "[]") {
  return spec_of(fmt::format(R"({{"dims": 2, "clock": {{"hz": {}, "seconds": 1}},
    "actors": {{"a": {{"vars": {{"n": 0}}, "machine": {}, "input": {}}}}}}})",
                             hz, machine, input));
}

constexpr std::string_view kTicker = R"j({"states": {"x": {"enter": "send(tick, 0.03)",
  "transitions": [{"on": "tick", "to": "x", "do": "n += 1"}]}}})j";

TEST(DelayedEvents, ComeInTheFrameInWhichAnAfterWould) {
  const Played sent(delaying(R"j({"states": {
    "x": {"enter": "send(go, 0.25)", "transitions": [{"on": "go", "to": "y"}]}, "y": {}}})j"));
  const Played waited(
      delaying(R"({"states": {"x": {"transitions": [{"after": 0.25, "to": "y"}]}, "y": {}}})"));
  EXPECT_EQ(sent.texts("a.state"), waited.texts("a.state"));
  EXPECT_EQ(sent.texts("a.state").back(), "y");
}

TEST(DelayedEvents, ComeByTimeAndThenInTheOrderOfSending) {
  const Played run(delaying(R"j({"states": {"x": {
    "enter": ["send(c, 0.28)", "send(a, 0.22)", "send(b, 0.22)"],
    "transitions": [{"on": "a", "do": "n = n * 10 + 1"}, {"on": "b", "do": "n = n * 10 + 2"},
                    {"on": "c", "do": "n = n * 10 + 3"}]}}})j"));
  EXPECT_EQ(run.last("a.n"), 123);
}

TEST(DelayedEvents, OutliveTheirStateUnlessCancelled) {
  const auto arrivals = [](std::string_view exit) {
    return Played(delaying(fmt::format(R"j({{"states": {{
      "x": {{"enter": ["send(a, 0.5, first)", "send(b, 0.5)"], "exit": "{}",
             "transitions": [{{"after": 0.2, "to": "y"}}]}},
      "y": {{"transitions": [{{"on": "a", "do": "n += 1"}}, {{"on": "b", "do": "n += 10"}}]}}}}}})j",
                                       exit)))
        .last("a.n");
  };
  EXPECT_EQ(arrivals("cancel(unknown)"), 11);
  EXPECT_EQ(arrivals("cancel(first)"), 10);
  EXPECT_EQ(arrivals("cancel(b)"), 1);
  EXPECT_EQ(arrivals("cancel(a)"), 11);
}

TEST(DelayedEvents, RepeatAtTheSameRateOnAnyClock) {
  for (const int hz : {10, 30, 60, 144}) {
    EXPECT_EQ(Played(delaying(kTicker, hz)).last("a.n"), 33) << hz;
  }
  EXPECT_TRUE(audit(delaying(kTicker, 60)).findings.empty());
}

TEST(DelayedEvents, TravelWithACopyOfTheState) {
  const Played run(delaying(kTicker));
  State copy = run.rows[4];
  for (std::size_t row = 5; row < run.rows.size(); ++row) step(*run.setup.model, copy);
  EXPECT_EQ(copy.slots, run.rows.back().slots);
  EXPECT_EQ(copy.bytes, run.rows.back().bytes);
}

TEST(DelayedEvents, AreRefusedPastTheirLimit) {
  EXPECT_TRUE(fails_with(
      [] { Played(delaying(R"j({"update": "send(e, 5)", "states": {"x": {}}})j", 1000)); },
      "limit of 256 delayed events"));
}

TEST(DelayedEvents, AreWaitedForByASearch) {
  const auto charging = [](std::string_view exit) {
    return spec_of(fmt::format(R"j({{"dims": 2, "clock": {{"hz": 20, "seconds": 5}},
      "world": {{"solids": [{{"box": {{"min": [-2, -1], "max": [2, 0]}}}}]}},
      "actors": {{"hero": {{"body": {{"box": [1, 1]}}, "mover": {{"model": "godot"}}, "machine": {{
        "update": "vel.y -= 50 * dt", "states": {{
          "idle": {{"transitions": [{{"on": "jump.pressed", "to": "fuse"}}]}},
          "fuse": {{"enter": "send(bang, 2)", "exit": "{}",
                    "transitions": [{{"after": 0.1, "to": "wait"}}]}},
          "wait": {{"transitions": [{{"on": "bang", "to": "idle", "do": "vel.y = 20"}}]}}}}}}}}}}}})j",
                               exit));
  };
  EXPECT_TRUE(replays(search(charging("pass"), "hero.pos.y > 2")));
  EXPECT_TRUE(is_exhausted(search(charging("cancel(bang)"), "hero.pos.y > 2")));
}

TEST(DelayedEvents, LeaveTheNameCancelToARoutineThatHasIt) {
  const Played run(delaying(R"j({"routines": {"cancel": ["n = 7"]}, "enter": "cancel()"})j"));
  EXPECT_EQ(run.last("a.n"), 7);
}

}  // namespace
}  // namespace feelbench::test
