#include <cmath>

#include "feelbench/api/services.hpp"
#include "feelbench/sweep/sweep.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

/// A platformer that is given no input, and no floor.
Spec idle_platformer(const std::string& keys) {
  install_services();
  return test::spec_of(fmt::format(
      R"({{"dims": 2, "clock": {{"frames": 2}}, "actors": {{"hero": {{"machine": "platformer"}}}}, {}}})",
      keys));
}

TEST(ProfileMeasures, ServeExpressionsAndFollowOverrides) {
  const Spec spec = idle_platformer(R"json(
      "measures": {"ratio": "hero.profile.jump_height / jump_height"},
      "expect": ["near(hero.profile.top_speed, speed, 1e-9)"])json");
  const RunResult result = run(spec.bind({{"jump_height", 2}, {"speed", 5}}));

  EXPECT_TRUE(result.passed());
  EXPECT_NEAR(result.measure("ratio"), 1, 1e-3);
  EXPECT_NEAR(result.measure("hero.profile.jump_height"), 2, 1e-3);
  EXPECT_TRUE(std::isnan(result.measure("hero.jump_height")));
  EXPECT_TRUE(
      test::fails_with([&] { (void)result.measure("hero.profile.air_time"); }, "no measure"));
}

TEST(ProfileMeasures, AreReportedWhereTheScenarioListsThem) {
  const RunResult result = run(idle_platformer(R"("profile": ["hero.stopping_*"])").bind());

  EXPECT_NEAR(result.measure("hero.profile.stopping_distance"), 8.0 * 8 / (2 * 100), 1e-6);
}

TEST(ProfileMeasures, AMisspeltOneIsAnError) {
  EXPECT_TRUE(test::fails_with(
      [] { (void)idle_platformer(R"("expect": ["hero.profile.jump_hieght > 1"])").bind(); },
      "did you mean 'hero.profile.jump_height'"));
}

TEST(ProfileMeasures, ASweepAddsThoseThatItIsAskedFor) {
  SweepSettings settings;
  settings.vary = {"time_to_apex=0.2,0.5"};
  settings.measures = {"hero.profile.time_to_apex"};
  const Sweep sweep(idle_platformer(R"("seed": 0)"), settings);
  std::string lines;
  sweep.run(0, 2, 2, [&](std::string_view more) { lines += more; });

  EXPECT_EQ(lines, "0.2,0.2,1,\n0.5,0.5,1,\n");
}

}  // namespace
}  // namespace feelbench
