#include "feelbench/kernel/model.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

constexpr std::string_view kThreeRunners = R"j({
  "dims": 2, "clock": {"hz": 10, "seconds": 1},
  "params": {"speed": 3, "start": 1, "twice": "2 * start"},
  "world": {"solids": [{"box": {"min": [0, -2], "max": [9, -1]}}]},
  "actors": {
    "a": {"position": ["twice", 0], "vars": {"lives": 1},
          "machine": {"params": {"speed": {"value": 1, "max": 8}, "lift": 5},
                      "update": ["vel = vec(speed, lift)"]}},
    "b": {"params": {"speed": 4}, "machine": {"update": ["vel.x = speed"]}},
    "c": {"vars": {"lift": 6}, "machine": {"update": ["vel.y = lift"]},
          "input": [{"at": 0, "event": "go"}]}
  }
})j";

::testing::AssertionResult refuses_override(std::string_view assignment, std::string_view message) {
  return fails_with([&] { play(kThreeRunners, {Override::parse(assignment)}); }, message);
}

TEST(Parameters, AnActorsOverrideTheScenariosWhichOverrideAMachines) {
  const Played run = play(kThreeRunners);

  EXPECT_EQ(run.last("a.vel.x"), 3);
  EXPECT_EQ(run.last("b.vel.x"), 4);
  EXPECT_EQ(run.last("a.vel.y"), 5);
  EXPECT_EQ(run.last("c.vel.y"), 6);
}

TEST(Parameters, MachinesThatDisagreeKeepTheirOwn) {
  const Spec spec = spec_of(R"({"clock": {"frames": 1}, "actors": {
    "a": {"machine": {"params": {"speed": 1}, "update": ["vel.x = speed"]}},
    "b": {"machine": {"params": {"speed": 2}, "update": ["vel.x = speed"]}}}})");

  EXPECT_EQ(Played(spec).last("a.vel.x"), 1);
  EXPECT_EQ(Played(spec).last("b.vel.x"), 2);
  EXPECT_EQ(Played(spec, {{"speed", 9}}).last("a.vel.x"), 9);
  EXPECT_EQ(Played(spec, {{"speed", 9}}).last("b.vel.x"), 9);
}

TEST(Parameters, WhatIsComputedFromAnActorsOwnFollowsIt) {
  const Played run = play(R"({"clock": {"frames": 1}, "params": {"walk": 1, "run": "2 * walk"},
    "actors": {
      "a": {"machine": {"params": {"dash": {"value": "3 * run"}}, "update": ["vel.x = dash"]},
            "params": {"walk": 5}},
      "b": {"machine": {"params": {"dash": {"value": "3 * run"}}, "update": ["vel.x = dash"]}},
      "c": {"params": {"walk": 7}, "vars": {"dash": 1}, "machine": {"update": ["vel.x = run + dash"]}}}})");

  EXPECT_EQ(run.last("a.vel.x"), 30);
  EXPECT_EQ(run.last("b.vel.x"), 6);
  EXPECT_EQ(run.last("c.vel.x"), 15);
}

TEST(Parameters, MachinesMayShareAFormulaOverValuesThatDiffer) {
  const Played run = play(R"({"clock": {"frames": 1}, "actors": {
    "a": {"machine": {"params": {"walk": 1, "run": "2 * walk"}, "update": ["vel.x = run"]}},
    "b": {"machine": {"params": {"walk": 3, "run": "2 * walk"}, "update": ["vel.x = run"]}}}})");

  EXPECT_EQ(run.last("a.vel.x"), 2);
  EXPECT_EQ(run.last("b.vel.x"), 6);
}

TEST(Parameters, AUsersNameHidesABuiltInOne) {
  const Played run = play(R"({"clock": {"frames": 1},
    "params": {"up": 1, "dims": 10, "time": 100, "facing": 1000},
    "actors": {"hero": {"machine": {"update": ["vel.x = up + dims + time + facing"]}}}})");

  EXPECT_EQ(run.last("hero.vel.x"), 1111);
}

TEST(Parameters, ACycleOrAChannelInASettingIsRefused) {
  EXPECT_TRUE(refuses_override("start=twice", "depends on itself"));
  EXPECT_TRUE(refuses_override("clock.hz=time", "not on 'time'"));
  EXPECT_TRUE(refuses_override("clock.hz=sped", "did you mean 'speed'?"));
}

TEST(Overrides, ReachParametersAndAnySetting) {
  const auto last = [](std::string_view assignment, std::string_view channel) {
    return play(kThreeRunners, {Override::parse(assignment)}).last(channel);
  };

  EXPECT_EQ(last("speed=7", "a.vel.x"), 7);
  EXPECT_EQ(last("speed=7", "b.vel.x"), 4);
  EXPECT_EQ(last("lift=2", "a.vel.y"), 2);
  EXPECT_EQ(last("a.params.speed=6", "a.vel.x"), 6);
  EXPECT_EQ(last("clock.hz=20", "frame"), 20);
  EXPECT_EQ(last("clock.frames=3", "frame"), 3);
  EXPECT_EQ(last("actors.c.position.x=5", "c.pos.x"), 5);
  EXPECT_EQ(last("c.position=[8, 0]", "c.pos.x"), 8);
  EXPECT_EQ(last("c.vars.lift=twice", "c.vel.y"), 2);
  EXPECT_EQ(last("c.machine.update[0]=vel.y = 11", "c.vel.y"), 11);
}

TEST(Overrides, AMisspeltNameIsNeverQuietlyAdded) {
  EXPECT_TRUE(refuses_override("sped=1", "did you mean 'speed'?"));
  EXPECT_TRUE(refuses_override("params.sped=1", "did you mean 'speed'?"));
  EXPECT_TRUE(refuses_override("a.params.lfit=1", "did you mean 'lift'?"));
  EXPECT_TRUE(refuses_override("a.vars.live=1", "did you mean 'lives'?"));
  EXPECT_TRUE(refuses_override("clock.hs=1", "did you mean 'hz'?"));
  EXPECT_TRUE(refuses_override("actors.d.facing=1", "no actor 'd'"));
  EXPECT_TRUE(refuses_override("c.input.3.at=1", "no item '3'"));
  EXPECT_TRUE(refuses_override("speed=9", "at most 8"));
}

TEST(Overrides, KeepTheFileOfALevelThatWasABareName) {
  const Played doubled(Spec::load("scenarios/levels/cave.json"), {{"world.level.scale", 2}});

  EXPECT_EQ(doubled.column("hero.pos.x")[0], 2 * 40);
}

TEST(Overrides, NeverZeroTheRestOfAMarkersOrACellsPosition) {
  for (const char* path : {"scenarios/levels/cave.json", "scenarios/grid_walk.json"}) {
    EXPECT_TRUE(fails_with(
        [&] {
          Played(Spec::load(path), {{"hero.position.x", 1}});
        },
        "not written as a vector"));
  }
}

TEST(Binding, SharesWhatTheValuesDoNotTouch) {
  const Spec spec = spec_of(kThreeRunners);
  const feelbench::Setup slow = spec.bind({{"speed", 1}, {"start", 1}});
  const feelbench::Setup fast = spec.bind({{"speed", 2}, {"start", 1}});
  const feelbench::Setup moved = spec.bind({{"speed", 2}, {"start", 5}});

  EXPECT_EQ(slow.model, fast.model);
  EXPECT_NE(slow.model, moved.model);
  EXPECT_EQ(slow.model->world, moved.model->world);
  EXPECT_NE(slow.model->world, spec.bind({{"world.solids.0.box.max.x", 5}}).model->world);
  EXPECT_NEAR(Played(spec, {{"speed", 2}, {"start", 5}}).last("a.pos.x"), 12, 1e-12);
  EXPECT_TRUE(fails_with([&] { Played(spec, {{"speed", 9}, {"start", 1}}); }, "at most 8"));
}

TEST(Set, ChangesScriptsAndSettingsFromThenOn) {
  const Played run = play(R"j({
    "dims": 2, "clock": {"hz": 10, "seconds": 2},
    "params": {"speed": 1, "lead": 1, "far": "2 * lead", "delay": 0.1},
    "actors": {"hero": {"machine": {"update": ["vel = vec(speed, far)"]},
                        "input": [{"at": 1, "set": {"speed": 3, "lead": 2, "delay": 0.5}}]}},
    "links": {"wan": {"latency": "delay"}},
    "replicas": {"ghost": {"of": "hero", "link": "wan", "send_hz": 10}},
    "cameras": {"main": {"follow": "hero", "look_ahead": {"model": "fixed", "distance": "lead"}}}
  })j");

  EXPECT_NEAR(run.last("hero.pos.x"), 1 + 3, 1e-12);
  EXPECT_NEAR(run.last("hero.pos.y"), 2 + 4, 1e-12);
  EXPECT_NEAR(run.column("main.pos.x")[10], 1 + 1, 1e-12);
  EXPECT_NEAR(run.last("main.pos.x"), 4 + 2, 1e-12);
  EXPECT_NEAR(run.last("ghost.pos.x"), 4 - 0.5 * 3, 1e-12);
}

TEST(Set, CannotChangeTheClock) {
  EXPECT_TRUE(fails_with(
      [] {
        play(R"({"clock": {"hz": "rate", "seconds": 2}, "params": {"rate": 60},
                 "actors": {"hero": {"input": [{"at": 1, "set": {"rate": 30}}]}}})");
      },
      "cannot be set during a run"));
}

}  // namespace
}  // namespace feelbench::test
