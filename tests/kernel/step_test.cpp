#include "feelbench/scenario/spec.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// Two actors that each close a share of the gap to the other, in every fixed step.
Played play_chase(int hz) {
  return play(fmt::format(R"j({{"dims": 2, "clock": {{"hz": {}, "fixed_hz": 120, "seconds": 1}},
    "actors": {{
      "a": {{"machine": {{"fixed_update": ["vel.x = 3 * (b.pos.x - pos.x)"]}}}},
      "b": {{"position": [10, 0],
             "machine": {{"fixed_update": ["vel.x = a.pos.x - pos.x"]}}}}}}}})j",
                          hz));
}

TEST(Step, ActorsTakeEachFixedStepInTurnAtAnyFrameRate) {
  double a = 0;
  double b = 10;
  for (int step = 0; step < 120; ++step) {
    a += 3 * (b - a) / 120;
    b += (a - b) / 120;
  }

  for (const int hz : {10, 30, 50, 120, 144}) {
    const Played run = play_chase(hz);
    EXPECT_NEAR(run.last("a.pos.x"), a, 1e-9) << hz;
    EXPECT_NEAR(run.last("b.pos.x"), b, 1e-9) << hz;
  }
}

std::string random_scenario(int seed, std::string_view clock) {
  return fmt::format(R"j({{"dims": 2, "seed": {}, "clock": {{"seconds": 1 {}}},
    "actors": {{"hero": {{"machine": {{"update": ["vel.x = random()"]}}}}}},
    "links": {{"net": {{"latency": 0.05, "jitter": 0.02, "loss": 0.3}}}},
    "replicas": {{"ghost": {{"of": "hero", "link": "net"}}}},
    "measures": {{"sum": "mean(ghost.pos.x) + final(hero.pos.x)"}}}})j",
                     seed, clock);
}

Spec random_spec(int seed, std::string_view clock) {
  return Spec::from_json(Json::parse(random_scenario(seed, clock), "test.json"), "test.json");
}

TEST(Step, AnotherSeedNeedsNoOtherModelUnlessItMovesTheFrames) {
  for (const std::string_view clock : {"", R"(, "jitter": 0.004)"}) {
    const Spec spec = random_spec(0, clock);
    const feelbench::Setup first = spec.bind({{"seed", 1}});
    const feelbench::Setup second = spec.bind({{"seed", 2}});

    EXPECT_EQ(first.model == second.model, clock.empty());
    EXPECT_NE(run(first).measure("sum"), run(second).measure("sum"));
    EXPECT_EQ(run(second).measure("sum"), run(random_spec(2, clock).bind()).measure("sum"));
  }
}

}  // namespace
}  // namespace feelbench::test
