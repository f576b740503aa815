#include <thread>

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

TEST(Api, ASimulationIsSetAskedAndReset) {
  Simulation simulation(Scenario::parse(kWalker));
  const Simulation::Channel x = simulation.channel("hero.pos.x");
  simulation.set("hero.pos.x", 10.0);
  simulation.step();

  EXPECT_EQ(simulation.read(x), 10.5);
  EXPECT_EQ(std::get<double>(simulation.evaluate("hero.pos.x * speed")), 21);
  EXPECT_TRUE(fails_with([&] { simulation.set("hero.pos", 1.0); }, "takes 2 numbers"));

  simulation.reset(7);
  simulation.advance(8);
  EXPECT_EQ(simulation.seed(), 7);
  EXPECT_EQ(simulation.read(x), 4);
  EXPECT_EQ(simulation.measures().at("far"), 4);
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

TEST(Api, MeasuresCoverTheLivePlaySoFar) {
  Simulation simulation(Scenario::parse(R"j({
    "dims": 2, "clock": {"hz": 4, "seconds": 1}, "params": {"speed": 4},
    "actors": {"hero": {"machine": {"update": ["vel = input.move * speed"]}}},
    "measures": {"far": "final(hero.pos.x)", "halfway": "first(hero.pos.x >= far / 2)",
                 "early": "at(0.5, hero.pos.x)", "median": "percentile(hero.pos.x, 50)"},
    "expect": ["far == 3"]})j"));
  simulation.step();
  EXPECT_EQ(simulation.measures().at("early"), std::nullopt);
  simulation.set_input("hero", "move", -1, 0);
  simulation.set_input("hero", "move", 1, 0);
  const Simulation saved = simulation;
  simulation.set_parameter("speed", 100);
  simulation.advance(2);
  simulation = saved;
  simulation.step();
  simulation.set_parameter("speed", 8);
  simulation.step();

  // x has been 0, 0, 1 and 3.
  const auto measures = simulation.measures();
  EXPECT_EQ(measures.at("hero.top_speed"), 8);
  EXPECT_EQ(measures.at("far"), 3);
  EXPECT_EQ(measures.at("halfway"), 0.75);
  EXPECT_EQ(measures.at("early"), 1);
  EXPECT_EQ(measures.at("median"), 1);
  EXPECT_TRUE(simulation.expect().at(0).passed);

  simulation.advance(3);
  EXPECT_EQ(simulation.measures().at("halfway"), 1);
  EXPECT_EQ(simulation.measures().at("median"), std::nullopt);
  EXPECT_EQ(simulation.expect().at(0).detail, "far is 9");
}

TEST(Api, AnAdvanceThatFailsChangesNothing) {
  Simulation simulation(Scenario::parse(kWalker));
  const auto before = simulation.measures();
  const auto stop = [&](const State&) {
    if (simulation.frame() == 3) throw std::runtime_error("stop");
  };

  EXPECT_THROW(simulation.advance(5, stop), std::runtime_error);
  EXPECT_EQ(simulation.frame(), 0);
  EXPECT_EQ(simulation.measures(), before);
}

TEST(Api, ThreadsThatShareASimulationLoseNoStep) {
  Simulation simulation(Scenario::parse(kWalker));
  const auto work = [&] {
    for (int i = 0; i < 5000; ++i) simulation.step();
  };
  std::thread other(work);
  work();
  other.join();

  EXPECT_EQ(simulation.read("hero.pos.x"), 5000);
}

}  // namespace
}  // namespace feelbench::test
