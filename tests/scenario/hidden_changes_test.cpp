#include "feelbench/scenario/idle_changes.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// The hero's own speed hides the scenario's, which the crate does not read.
Spec hidden_speed(const std::vector<Override>& changes = {}) {
  return spec_of(R"j({
    "dims": 2, "clock": {"hz": 10, "seconds": 1}, "params": {"speed": 3, "spare": 1, "lift": 0},
    "actors": {
      "crate": {"machine": {"update": ["vel.y = lift"]}},
      "hero": {"params": {"speed": 4}, "vars": {"lives": 2},
               "machine": {"params": {"speed": 1}, "vars": {"lives": 1},
                           "update": ["vel.x = speed"]}}},
    "measures": {"pace": "final(hero.vel.x) / speed"}})j")
      .with(changes);
}

std::string idle_message(const Spec& spec, const std::vector<Override>& changes) {
  const std::vector<IdleChange> idle = find_idle_changes(spec, changes);
  return idle.empty() ? "" : idle[0].message;
}

TEST(HiddenChanges, ANameMeansTheValueThatActs) {
  for (const char* name : {"speed", "params.speed", "hero.params.speed"}) {
    EXPECT_EQ(Played(hidden_speed(), {{name, 7}}).last("hero.vel.x"), 7);
    EXPECT_EQ(Played(hidden_speed({{name, 7}})).last("hero.vel.x"), 7);
    EXPECT_EQ(idle_message(hidden_speed(), {{name, 7}}), "");
  }
}

TEST(HiddenChanges, AFullPathToAHiddenValueIsRefusedWithTheNameThatActs) {
  for (const char* name : {"params.speed.value", "hero.machine.params.speed"})
    EXPECT_TRUE(fails_with([&] { hidden_speed({{name, 7}}); }, "set hero.params.speed"));
  EXPECT_TRUE(fails_with(
      [] {
        hidden_speed({{"hero.machine.vars.lives", 7}});
      },
      "set hero.vars.lives"));
}

TEST(HiddenChanges, WhatOthersReadStaysShared) {
  for (const Override& reader :
       {Override{"lift", "speed / 2"},
        Override::parse(
            R"(world={"solids": [{"box": {"min": [50, 0], "max": [60, "speed"]}}]})")}) {
    const Spec spec = hidden_speed({reader});
    EXPECT_EQ(Played(spec, {{"speed", 7}}).last("hero.vel.x"), 4);
    EXPECT_EQ(find_idle_changes(spec, {{"speed", 7}}).at(0).hidden_from.at(0), "hero");
  }
}

TEST(HiddenChanges, AnotherActorsTimelineReachesTheValueThatActs) {
  const Override input = Override::parse(R"(crate.input=[{"at": 0.5, "set": {"speed": 6}}])");

  EXPECT_NEAR(Played(hidden_speed({input})).last("hero.pos.x"), 2 + 3, 1e-12);
}

TEST(IdleChanges, AreUnreadOrUndone) {
  const Override input = Override::parse(R"(hero.input=[{"at": 0, "set": {"speed": 6}}])");

  EXPECT_TRUE(idle_message(hidden_speed(), {{"spare", 2}}).starts_with("nothing reads"));
  EXPECT_TRUE(idle_message(hidden_speed(), {{"hero.params.lift", 2}}).starts_with("nothing reads"));
  EXPECT_EQ(idle_message(hidden_speed({{"lift", "2 * spare"}}), {{"spare", 2}}), "");
  EXPECT_TRUE(idle_message(hidden_speed({input}), {{"speed", 2}}).starts_with("the input of"));
  EXPECT_TRUE(idle_message(hidden_speed(), {{"clock.seconds", 2}, {"clock.frames", 2}})
                  .starts_with("'clock.seconds' changes nothing"));
}

constexpr std::string_view kWithVariant = R"({"clock": {"frames": 1}, "actors": {"hero": {
  "machine": {"params": {"speed": 1, "lift": 1}, "update": ["vel.x = speed", "vel.y = lift"],
              "variants": {"px": {"params": {"speed": {"value": 16, "max": 99}, "lift": 16}}}}}}})";

TEST(Variants, AreChosenAgainWhenTheUnitIsSet) {
  const Played run(spec_of(kWithVariant).with({{"lift", 5}}), {{"unit", "px"}});

  EXPECT_EQ(run.last("hero.vel.x"), 16);
  EXPECT_EQ(run.last("hero.vel.y"), 5);
}

TEST(Variants, GiveWayToAFileThatExtendsTheirs) {
  const TempFolder folder;
  folder.write("base.json", kWithVariant);
  const Spec spec = Spec::load(folder.write("a.json", R"({"extends": "base.json", "unit": "px",
    "actors": {"hero": {"machine": {"params": {"speed": 20}}}}})"));

  EXPECT_EQ(Played(spec).last("hero.vel.x"), 20);
  EXPECT_EQ(Played(spec).last("hero.vel.y"), 16);
  EXPECT_TRUE(fails_with([&] { Played(spec, {{"speed", 100}}); }, "at most 99"));
}

}  // namespace
}  // namespace feelbench::test
