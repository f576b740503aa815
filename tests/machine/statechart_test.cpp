#include "feelbench/kernel/step.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

using Texts = std::vector<std::string>;

/// One actor, with a variable `n`, that is sent one of `events` on each frame.
std::string chart_scenario(std::string_view machine, const Texts& events = {}, int frames = 0) {
  Json scenario = Json::parse(R"({"dims": 2, "actors": {"a": {"vars": {"n": 0}}}})", "test");
  scenario["clock"]["frames"] = std::max<std::size_t>({events.size(), std::size_t(frames), 1});
  Json& actor = scenario["actors"]["a"];
  actor["machine"] = Json::parse(machine, "machine");
  for (std::size_t frame = 0; frame < events.size(); ++frame) {
    actor["input"].push(Json::object({{"frame", frame}, {"event", events[frame]}}));
  }
  return scenario.dump(true);
}

Played drive(std::string_view machine, const Texts& events = {}, int frames = 0) {
  return play(chart_scenario(machine, events, frames));
}

TEST(Statechart, ExitsInnerFirstThenActsThenEntersOuterFirst) {
  const Played run = drive(R"j({"states": {
    "p": {"exit": "n = n * 10 + 2", "states": {"p1": {"exit": "n = n * 10 + 1",
          "transitions": [{"on": "go", "to": "q1", "do": "n = n * 10 + 3"}]}}},
    "q": {"enter": "n = n * 10 + 4", "states": {"q1": {"enter": "n = n * 10 + 5"}}}}})j",
                           {"go"});
  EXPECT_EQ(run.last("a.n"), 12345);
}

TEST(Statechart, RunsAPhaseOuterStateFirst) {
  const Played run = drive(R"j({"update": "n = 1", "states": {
    "p": {"update": "n = n * 10 + 2", "states": {"p1": {"update": "n = n * 10 + 3"}}}}})j");
  EXPECT_EQ(run.last("a.n"), 123);
}

TEST(Statechart, MarksAnIgnoredEventInTheTrace) {
  const Played run =
      drive(R"({"states": {"x": {"transitions": [{"on": "go", "to": "y"}]}, "y": {}}})",
            {"other", "go", "go"});
  EXPECT_EQ(run.texts("a.events"), (Texts{"", "ignored:other", "go", "ignored:go"}));
  EXPECT_EQ(run.texts("a.state"), (Texts{"x", "x", "y", "y"}));
}

TEST(Statechart, PlaysAnyNameIfItListsNoClips) {
  const Played run = drive(R"j({"states": {
    "x": {"enter": "play(idle)", "transitions": [{"on": "go", "to": "y", "do": "play(turn)"}]},
    "y": {"enter": "play('run-fast')"}}})j",
                           {"go"}, 2);
  EXPECT_EQ(run.texts("a.clip"), (Texts{"idle", "run-fast", "run-fast"}));
  EXPECT_EQ(run.texts("a.events"), (Texts{"", "go unseen:turn", ""}));
}

TEST(Statechart, MatchesPrefixesOnlyAtDots) {
  const Played run =
      drive(R"({"states": {"x": {"transitions": [{"on": "hit", "to": "y"}]}, "y": {}}})",
            {"hitch", "hit.hard"});
  EXPECT_EQ(run.texts("a.state"), (Texts{"x", "x", "y"}));
}

TEST(Statechart, TakesTheFirstTransitionWhoseGuardHolds) {
  const Played run = drive(R"({"states": {"x": {"transitions": [
    {"on": "go", "if": "n > 0", "to": "y"}, {"on": "*", "to": "z"}, {"on": "go", "to": "y"}]},
    "y": {}, "z": {}}})",
                           {"go"});
  EXPECT_EQ(run.texts("a.state").back(), "z");
}

TEST(Statechart, KeepsItsStateOnAnInternalOrTargetlessTransition) {
  const Played run = drive(R"({"states": {"p": {"enter": "n += 1", "transitions": [
    {"on": "inner", "to": "b", "internal": true}, {"on": "stay"}, {"on": "outer", "to": "b"}],
    "states": {"a": {}, "b": {}}}}})",
                           {"inner", "stay", "outer"});
  EXPECT_EQ(run.column("a.n"), (std::vector<double>{1, 1, 1, 2}));
}

TEST(Statechart, HandlesRaisedEventsBeforeSentOnes) {
  const Played run = drive(R"j({"states": {
    "x": {"transitions": [{"on": "go", "to": "y", "do": ["send(late)", "raise(soon)"]}]},
    "y": {}}})j",
                           {"go"});
  EXPECT_EQ(run.texts("a.events").back(), "go ignored:soon ignored:late");
}

TEST(Statechart, GivesAFrameOnlyOneStatesUpdate) {
  const Played run = drive(R"j({"states": {
    "x": {"update": ["raise(go)", "n += 1"], "transitions": [{"on": "go", "to": "y"}]},
    "y": {"update": "n += 10"}}})j",
                           {}, 2);
  EXPECT_EQ(run.column("a.n"), (std::vector<double>{0, 1, 11}));
  EXPECT_EQ(run.texts("a.state"), (Texts{"x", "y", "y"}));
}

TEST(Statechart, RecallsShallowAndDeepHistory) {
  constexpr std::string_view kMachine = R"({"states": {
    "p": {"transitions": [{"on": "out", "to": "away"}], "states": {
      "h": {"type": "history"}, "deep": {"type": "deep_history"},
      "a": {"transitions": [{"on": "in", "to": "b2"}]}, "b": {"states": {"b1": {}, "b2": {}}}}},
    "away": {"transitions": [{"on": "h", "to": "h"}, {"on": "deep", "to": "deep"}]}}})";
  EXPECT_EQ(drive(kMachine, {"in", "out", "h"}).texts("a.state").back(), "b1");
  EXPECT_EQ(drive(kMachine, {"in", "out", "deep"}).texts("a.state").back(), "b2");
}

TEST(Statechart, FinishesAParallelStateWhenEveryRegionIsFinal) {
  const Played run = drive(R"({"exit": "n = 7", "states": {
    "p": {"type": "parallel", "transitions": [{"on": "done.state.p", "to": "end"}], "states": {
      "l": {"states": {"l1": {"transitions": [{"on": "x", "to": "l2"}]}, "l2": {"type": "final"}}},
      "r": {"states": {"r1": {"transitions": [{"on": "y", "to": "r2"}]}, "r2": {"type": "final"}}}}},
    "end": {"type": "final"}}})",
                           {"x", "y"});
  EXPECT_EQ(run.texts("a.state"), (Texts{"l1 r1", "l2 r1", "end"}));
  EXPECT_EQ(run.last("a.n"), 7);
}

TEST(Statechart, TakesADelayedTransitionOnTheFrameThatItIsDue) {
  const Played run = drive(R"j({"states": {
    "x": {"update": "n = state_time()", "transitions": [{"after": 0.05, "to": "y"}]},
    "y": {"transitions": [{"after": "2 / 60", "to": "x"}]}}})j",
                           {}, 6);
  EXPECT_EQ(run.texts("a.state"), (Texts{"x", "x", "x", "y", "y", "x", "x"}));
  EXPECT_DOUBLE_EQ(run.column("a.n")[2], 2.0 / 60);
  EXPECT_EQ(run.column("a.n")[5], 0);
}

TEST(Statechart, TakesADelayedTransitionWithNoTargetOnce) {
  const Played run =
      drive(R"({"states": {"x": {"transitions": [{"after": 0.05, "do": "n += 1"}]}}})", {}, 10);
  EXPECT_EQ(run.last("a.n"), 1);
}

TEST(Statechart, AllowsALoopThatEndsByItself) {
  const Played run = drive(R"({"states": {
    "x": {"transitions": [{"if": "n < 100000", "to": "x", "do": "n += 1"}]}}})");
  EXPECT_EQ(run.last("a.n"), 100000);
}

TEST(Statechart, PrintsACycleThatNeverSettlesWithItsGuards) {
  const auto run = [] {
    drive(R"({"states": {"lead_in": {"transitions": [{"on": "go", "to": "x"}]},
      "x": {"transitions": [{"if": "n == 0", "to": "y"}]},
      "y": {"transitions": [{"if": "n < 1", "to": "x"}]}}})",
          {"go"});
  };
  EXPECT_TRUE(fails_with(run, "x -> y [n == 0]"));
  EXPECT_TRUE(fails_with(run, "y -> x [n < 1]"));
  EXPECT_FALSE(fails_with(run, "lead_in"));
}

TEST(Statechart, StopsAFloodOfRaisedEvents) {
  const auto run = [] {
    drive(R"j({"transitions": [{"on": "go", "do": ["raise(go)", "raise(go)"]}]})j", {"go"});
  };
  EXPECT_TRUE(fails_with(run, "(any) -> (stays) on go"));
}

TEST(Statechart, RefusesMistakesByName) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"states": {"idle": {"transitions": [{"to": "idel"}]}}})", "did you mean 'idle'"},
      {R"({"states": {"x": {"states": {"x": {}}}}})", "two states are named 'x'"},
      {R"({"states": {"x": {"initial": "y"}, "y": {}}})", "not one of the states inside 'x'"},
      {R"({"initial": "x y", "states": {"x": {}, "y": {}}})", "not in parallel"},
      {R"({"states": {"x": {}, "h": {"type": "history", "initial": "h"}}})", "initial state 'h'"},
      {R"j({"enter": "go()", "routines": {"go": "go()"}})j", "calls itself"},
      {R"j({"enter": "play(run)", "clips": {"idle": {}}})j", "unknown clip 'run'"},
      {R"({"clips": {"c": {"frames": 2, "cues": [{"frame": 3}]}}})", "past the end"}};
  for (const auto& entry : cases) {
    EXPECT_TRUE(fails_with([&] { drive(entry.first); }, entry.second)) << entry.first;
  }
}

TEST(Statechart, LeavesNoMarkOfThePathThatLedToAState) {
  const Played run = drive(R"({"states": {
    "x": {"transitions": [{"on": "go", "to": "y"}]},
    "y": {"transitions": [{"after": 0.03, "to": "x"}], "states": {"y1": {}}}}})",
                           {"go"}, 5);
  const Model& model = *run.setup.model;
  const auto machine_bytes = [&](State state) {
    model.actors[0]->machine.forget_frame(state);
    std::fill(state.slots.begin(), state.slots.end(), 0);
    std::vector<std::byte> bytes(model.layout.persistent().size());
    model.layout.persistent().save(state, bytes.data());
    return bytes;
  };
  EXPECT_EQ(machine_bytes(run.rows[3]), machine_bytes(run.rows[5]));
  EXPECT_NE(machine_bytes(run.rows[1]), machine_bytes(run.rows[2]));
}

TEST(Clips, RunCuesOnTheirFramesAndEndAfterTheLast) {
  const Played run = drive(R"j({
    "clips": {"c": {"frames": 3, "cues": [{"frame": 3, "raise": "peak"}, {"frame": 1, "do": "n = 5"}]}},
    "states": {"x": {"transitions": [{"on": "go", "do": "play(c)"}, {"on": "clip_end", "to": "y"}]},
               "y": {}}})j",
                           {"go"}, 4);
  EXPECT_EQ(run.texts("a.clip"), (Texts{"", "c", "c", "c", ""}));
  EXPECT_EQ(run.texts("a.events"), (Texts{"", "go", "", "ignored:peak", "clip_end"}));
  EXPECT_EQ(run.column("a.n")[1], 5);
}

TEST(Clips, OutliveTheStateThatStartedThemAndLoop) {
  const Played run = drive(R"j({"clips": {"c": {"frames": 2, "loop": true}}, "states": {
    "x": {"enter": "play(c)", "transitions": [{"on": "go", "to": "y"}]}, "y": {}}})j",
                           {"go"}, 4);
  EXPECT_EQ(run.column("a.clip_frame"), (std::vector<double>{1, 2, 1, 2, 1}));
}

TEST(Clips, KeepTheirOwnRate) {
  const Played run = drive(
      R"j({"enter": "play(c)", "clips": {"c": {"frames": 2, "loop": true, "hz": 30}}})j", {}, 6);
  EXPECT_EQ(run.column("a.clip_frame"), (std::vector<double>{1, 1, 2, 2, 1, 1, 2}));
}

TEST(Clips, RecordTheOneThatWasNeverSeen) {
  const Played run =
      drive(R"j({"clips": {"first": {"cues": [{"frame": 1, "do": "n = 1"}]}, "last": {}},
    "transitions": [{"on": "go", "do": ["play(first)", "play(last)"]}]})j",
            {"go"});
  EXPECT_EQ(run.texts("a.clip").back(), "last");
  EXPECT_EQ(run.texts("a.events").back(), "go unseen:first");
  EXPECT_EQ(run.last("a.n"), 0);
}

TEST(Clips, FailIfACueRestartsItsClipForEver) {
  const auto run = [] {
    drive(R"j({"enter": "play(c)", "clips": {"c": {"cues": [{"frame": 1, "do": "play(c)"}]}}})j");
  };
  EXPECT_TRUE(fails_with(run, "the cues of the clip 'c'"));
}

}  // namespace
}  // namespace feelbench::test
