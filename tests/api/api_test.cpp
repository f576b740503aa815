#include "feelbench/api/feelbench.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

constexpr std::string_view kWalker = R"j({
  "dims": 2, "clock": {"hz": 4, "seconds": 2}, "params": {"speed": 2},
  "actors": {"hero": {"machine": {"initial": "walk",
                                  "states": {"walk": {"update": ["vel = input.move * speed"]}}},
                      "input": [{"at": 0, "move": [1, 0]}]}},
  "measures": {"far": "final(hero.pos.x)"}, "expect": ["far == 4"]
})j";

TEST(Api, ACopyOfAScenarioIsSetOnItsOwn) {
  const Scenario original = Scenario::parse(kWalker);
  Scenario faster = original;
  faster.set("speed", 3);

  EXPECT_EQ(original.run().measures.at("far"), 4);
  EXPECT_EQ(faster.run().measures.at("far"), 6);
  EXPECT_EQ(faster.run().measures.at("hero.jump_height"), std::nullopt);
  EXPECT_FALSE(faster.run().expect.at(0).passed);
  EXPECT_NE(faster.run().hash, original.run().hash);
}

TEST(Api, TheLatestOfOverlappingSettingsCounts) {
  Scenario scenario = Scenario::parse(kWalker);
  scenario.set("clock.seconds", 1);
  scenario.set("clock.frames", 5);
  scenario.set("clock.seconds", 3);

  EXPECT_EQ(scenario.run().frames, 12);
}

TEST(Api, ASimulationTakesLiveInputAndRewinds) {
  Simulation simulation(Scenario::parse(kWalker));
  simulation.step();
  const Simulation saved = simulation;
  simulation.set_input("hero", "move", 0, 1);
  while (!simulation.finished()) simulation.step();

  EXPECT_EQ(simulation.read("hero.pos.y"), 3.5);
  simulation = saved;
  EXPECT_EQ(simulation.frame(), 1);
  EXPECT_EQ(simulation.read("hero.pos.x"), 0.5);
  EXPECT_EQ(simulation.read_text("hero.state"), "walk");
  EXPECT_TRUE(fails_with([&] { std::ignore = simulation.read("hero.pso.x"); }, "'hero.pos.x'"));
}

}  // namespace
}  // namespace feelbench::test
