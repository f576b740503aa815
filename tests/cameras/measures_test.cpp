#include <cmath>

#include "cameras/filmed.hpp"
#include "feelbench/cameras/gauges/steadiness.hpp"

namespace feelbench::test {
namespace {

const std::string kRunning = R"("vel.x = 5")";

TEST(CameraMeasures, ThatNeverHappenedAreNull) {
  const Played still = film({});
  for (const char* name :
       {"main.lag", "main.overshoot", "main.settling_time", "main.warning_time"}) {
    EXPECT_TRUE(std::isnan(still.measure(name))) << name;
  }
  EXPECT_EQ(still.measure("main.visible_ahead"), 8);
}

TEST(CameraMeasures, LagIsTheSteadyGapOfALerp) {
  for (const double hz : {30, 144}) {
    const Played run = film(
        {.camera = R"("smoothing": {"model": "lerp", "rate": 8})", .script = kRunning, .hz = hz});
    const double lag = 5 * (1.0 / 8 - 1 / hz);
    EXPECT_NEAR(run.measure("main.lag"), lag, 1e-9);
    EXPECT_EQ(run.measure("main.lead"), 0);
    EXPECT_NEAR(run.measure("main.visible_ahead_min"), 8 - lag, 1e-9);
    EXPECT_NEAR(run.measure("main.warning_time"), (8 - lag) / 5, 1 / hz);
  }
}

TEST(CameraMeasures, ALeadAddsToTheDistanceSeenAndTheWarning) {
  const Played run =
      film({.camera = R"("look_ahead": {"model": "fixed", "distance": 3})", .script = kRunning});
  EXPECT_NEAR(run.measure("main.lead"), 3, 1e-9);
  EXPECT_EQ(run.measure("main.lag"), 0);
  EXPECT_NEAR(run.measure("main.visible_ahead"), 11, 1e-9);
  EXPECT_NEAR(run.measure("main.warning_time"), 11.0 / 5, 1e-9);
}

TEST(CameraMeasures, WarningTimeIsThatOfTheWorstStretch) {
  const Played run =
      film({.script = R"("vel.x = 16 if time > 3 and time <= 4 else 4")", .seconds = 8});
  EXPECT_NEAR(run.measure("main.warning_time"), 0.5, 1e-9);
}

TEST(CameraMeasures, AnActorThatOutrunsTheViewHasNoWarning) {
  const Played run =
      film({.camera = R"("smoothing": {"model": "lerp", "rate": 0})", .script = kRunning});
  EXPECT_NEAR(run.measure("main.time_off_screen"), 4 - 8.0 / 5, 1e-9);
  EXPECT_EQ(run.measure("main.warning_time"), 0);
  EXPECT_EQ(run.measure("main.visible_ahead_min"), 0);
}

TEST(CameraMeasures, CinemachineSettlesToOnePerCentInItsDampingTime) {
  const auto stepped = [](double seconds) {
    return film({.camera = R"("smoothing": {"model": "cinemachine", "damping": 0.705},
                              "settled_within": 0.01)",
                 .script = along_x("10"),
                 .seconds = seconds,
                 .hz = 100});
  };
  EXPECT_NEAR(stepped(2).measure("main.settling_time"), 0.71, 1e-9);
  EXPECT_EQ(stepped(2).measure("main.overshoot"), 0);
  EXPECT_TRUE(std::isnan(stepped(0.5).measure("main.settling_time")));
}

TEST(CameraMeasures, AMoveOfTheMouseSettlesToo) {
  // The gap halves each frame, and 2^-6 is the first power below 2%.
  const Played run = film({.camera = R"("look_ahead": {"model": "midpoint"})",
                           .input = R"({"at": 1, "mouse": [0.5, 0]})"});
  EXPECT_NEAR(run.measure("main.settling_time"), 6.0 / 60, 1e-9);
  EXPECT_NEAR(run.measure("main.lead"), 4, 1e-9);
}

TEST(CameraMeasures, OvershootIsHowFarItPassesWhereItComesToRest) {
  const Played unstable = film({.camera = R"("smoothing": {"model": "godot", "speed": 45})",
                                .script = along_x("10"),
                                .hz = 30});
  EXPECT_NEAR(unstable.measure("main.overshoot"), 5, 1e-9);
  const Played leading = film({.camera = R"("look_ahead": {"model": "velocity", "time": 0.5})",
                               .script = along_x("-4 * min(time, 2)")});
  EXPECT_NEAR(leading.measure("main.overshoot"), 2, 1e-6);
}

TEST(CameraMeasures, JerkIsTheThirdDerivative) {
  const Played run = film({.script = along_x("2 * time * time * time")});
  EXPECT_NEAR(run.measure("main.jerk"), 12, 1e-6);
  EXPECT_NEAR(run.measure("main.jerk_max"), 12, 1e-6);
}

TEST(CameraMeasures, JerkIsExactOverUnevenFrames) {
  Derivatives<Vec3, 3> point;
  double time = 0;
  for (const double dt : {0.0, 0.01, 0.05, 0.02, 0.1}) {
    time += dt;
    point.add({2 * time * time * time + time, 0, 0}, dt);
  }
  EXPECT_NEAR(point.jerk().x, 12, 1e-9);
}

TEST(CameraMeasures, JitterIsTheTargetsWobbleOnScreen) {
  // At half a pixel a frame, the target alternates between two places half a pixel apart.
  const std::string half_pixels = along_x("frame / 8 + 0.01");
  EXPECT_NEAR(
      film({.camera = R"("pixel_snap": 0.25)", .script = half_pixels}).measure("main.jitter"),
      0.125, 1e-4);
  EXPECT_EQ(film({.script = half_pixels}).measure("main.jitter"), 0);
}

TEST(CameraMeasures, SeesTellsWhenAPointComesIntoView) {
  const Played run =
      film({.script = kRunning,
            .rest = R"json("measures": {"seen": "first(sees(main, vec(18, 4)))"})json"});
  EXPECT_NEAR(run.measure("seen"), 2, 1e-9);
}

}  // namespace
}  // namespace feelbench::test
