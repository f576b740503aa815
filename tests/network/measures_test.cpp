#include <algorithm>

#include "scenes.hpp"

namespace feelbench::test {
namespace {

TEST(ReplicaMeasures, ErrorsAreThoseOfTheTrace) {
  const Played run = NetScene{.link = R"("latency": 0.1, "jitter": 0.08, "loss": 0.3)",
                              .hero = hero_doing("vel.x = 5 * sin(100 * time)")}
                         .play();
  std::vector<double> errors = run.column("ghost.error");
  double sum = 0;
  for (const double error : errors) sum += error;
  std::sort(errors.begin(), errors.end());

  EXPECT_DOUBLE_EQ(run.measure("ghost.error_mean"), sum / 241);
  EXPECT_EQ(run.measure("ghost.error_p95"), errors[228]);
  EXPECT_EQ(run.measure("ghost.error_max"), errors.back());
}

TEST(ReplicaMeasures, LagIsTheDelayOfAWindingPath) {
  for (const double delay : {0.07, 0.123, 0.9}) {
    const Played run =
        NetScene{.smoothing = fmt::format(R"("model": "buffered", "delay": {})", delay),
                 .sender = R"("send_hz": 60)",
                 .hero = hero_doing("vel = 5 * direction(300 * time)")}
            .play();

    EXPECT_NEAR(run.measure("ghost.lag"), delay, 1e-6);
    EXPECT_EQ(run.measure("ghost.overshoot"), 0);
    EXPECT_EQ(run.measure("ghost.frozen_frames"), 0);
  }
}

TEST(ReplicaMeasures, RawPositionsAtHalfTheFrameRateFreezeEveryOtherFrame) {
  const Played run = NetScene{}.play();

  EXPECT_NEAR(run.measure("ghost.stutter"), 2, 0.03);
  EXPECT_EQ(run.measure("ghost.frozen_frames"), (240 - 4) / 2);
  EXPECT_NEAR(run.measure("ghost.lag"), 0.05 + kFrame / 2, 1e-4);
  EXPECT_TRUE(std::isnan(run.measure("ghost.starved_frames")));
}

TEST(ReplicaMeasures, SofteningSharpTurnsDoesNotHideALaterFreeze) {
  // It zigzags for a second, then runs straight through an outage.
  NetScene scene{.smoothing = R"("model": "buffered", "delay": 0.15)",
                 .sender = R"("send_hz": 10)",
                 .hero = hero_doing("vel.x = -5 if time < 1 and sin(1700 * time) < 0 else 5")};
  EXPECT_EQ(scene.play().measure("ghost.stutter"), 0);

  // One update is lost. The replica stops for 5 frames, makes up 6 in one, and carries on.
  scene.link += R"(, "outages": [{"at": 3, "seconds": 0.01}])";
  EXPECT_NEAR(scene.play().measure("ghost.stutter"), std::sqrt((1 + 6 * 6 + 5 * 5) / 240.0), 1e-9);
}

TEST(ReplicaMeasures, CoastingOvershootsAStopAndEasingDoesNot) {
  NetScene scene{.smoothing = R"("model": "velocity")",
                 .sender = R"("send_hz": 10)",
                 .hero = hero_doing("vel.x = 5 if frame <= 60 else 0")};
  EXPECT_NEAR(scene.play().measure("ghost.overshoot"), 5 * 5 * kFrame, 1e-9);

  scene.smoothing = R"("model": "lerp", "rate": 1)";
  EXPECT_EQ(scene.play().measure("ghost.overshoot"), 0);
}

TEST(ReplicaMeasures, TheSafeDelayIsTheLeastThatDoesNotStarve) {
  NetScene scene{.link = R"("latency": 0.08, "jitter": 0.05, "loss": 0.1)"};
  const double safe = scene.play().measure("ghost.safe_delay");
  const auto starved_at = [&](double delay) {
    scene.smoothing = fmt::format(R"("model": "buffered", "delay": {})", delay);
    return scene.play().measure("ghost.starved_frames");
  };

  EXPECT_EQ(starved_at(safe), 0);
  EXPECT_GT(starved_at(safe - 1e-6), 0);
}

TEST(ReplicaMeasures, AnActorThatNeverMovesHasNoLagOrStutter) {
  const Played run = NetScene{.hero = hero_doing("vel.x = 0")}.play();

  EXPECT_TRUE(std::isnan(run.measure("ghost.lag")));
  EXPECT_TRUE(std::isnan(run.measure("ghost.stutter")));
}

TEST(ReplicaMeasures, AReplicaThatNeverHearsHasNoLag) {
  EXPECT_TRUE(std::isnan(NetScene{.link = R"("loss": 1)"}.play().measure("ghost.lag")));
}

TEST(ReplicaMeasures, LengthsWhoseSquaresOverflowHaveNoLag) {
  EXPECT_TRUE(
      std::isnan(NetScene{.hero = hero_doing("vel.x = -1e300")}.play().measure("ghost.lag")));
}

TEST(ReplicaMeasures, OneRunComparesEveryModelOverARealCellularLink) {
  REQUIRE_SHARED("reference/network/cellular_drive_b.csv");
  const RunResult result = run(
      Spec::load("scenarios/network/compare.json")
          .bind({{"links.cellular.recording", shared("reference/network/cellular_drive_b.csv")}}));

  for (const char* name :
       {"snap", "lerp", "velocity", "projective", "buffered", "hermite", "mirror", "netcode",
        "unet", "unet_rigidbody", "source", "prediction", "rollback"}) {
    for (const char* measure : {"error_mean", "lag", "stutter", "overshoot", "bandwidth"}) {
      EXPECT_GE(result.measure(fmt::format("{}.{}", name, measure)), 0) << name << "." << measure;
    }
  }
  EXPECT_TRUE(result.passed());
}

}  // namespace
}  // namespace feelbench::test
