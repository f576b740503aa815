#include <algorithm>

#include "feelbench/base/maths.hpp"
#include "scenes.hpp"

namespace feelbench::test {
namespace {

const std::vector<std::string> kSnapshotModels = {
    R"("model": "snap")",
    R"("model": "lerp")",
    R"("model": "velocity")",
    R"("model": "projective")",
    R"("model": "buffered")",
    R"("model": "buffered", "interpolation": "hermite", "extrapolation": 0.1)",
    R"("model": "mirror")",
    R"("model": "mirror", "timeline_offset": false)",
    R"("model": "netcode")",
    R"("model": "source")",
    R"("model": "unet")",
    R"("model": "unet", "mode": "rigidbody", "interpolate_rotation": 10)",
    R"("model": "unet", "mode": "rigidbody_2d")",
    R"("model": "unet", "mode": "controller")"};

/// How far behind a hero at 5 m/s the replica is over the last two frames, in seconds.
double settled_lag(const NetScene& scene) {
  const std::vector<double> error = scene.play().column("ghost.error");
  return (error[error.size() - 1] + error[error.size() - 2]) / 2 / 5;
}

TEST(Smoothing, EachModelTrailsAsItsFormulaSays) {
  const double held = 0.05 + kFrame / 2;
  const std::vector<std::pair<std::string, double>> lags = {
      {R"("model": "snap")", held},
      {R"("model": "unet")", held},
      {R"("model": "lerp", "rate": 15)", held + 1.0 / 15 - kFrame},
      {R"("model": "velocity")", 0.05},
      {R"("model": "velocity", "make_up_latency": true)", 0},
      {R"("model": "projective")", 0.05},
      {R"("model": "projective", "make_up_latency": true)", 0},
      {R"("model": "buffered", "delay": 0.123)", 0.123},
      {R"("model": "mirror", "timeline_offset": false)", 0.05 + 2.0 / 30 - kFrame},
      {R"("model": "mirror", "timeline_hz": 30)", 0.05 + 3.0 / 30 - kFrame},
      {R"("model": "netcode")", 0.05 + 0.05 + 1.0 / 30 + 0.1 - kFrame},
      {R"("model": "source")", 0.05 + 8 * 0.015},
      {R"("model": "source", "interp": 0, "interp_ratio": 1)", 0.05 + 3 * 0.015},
      // Half the gap closes each step, and the target gains a tenth of a step between updates.
      {R"("model": "unet", "mode": "rigidbody")", held + kFrame - 0.1 * kFrame / 2}};
  for (const auto& [smoothing, lag] : lags) {
    EXPECT_NEAR(settled_lag({.smoothing = smoothing}), lag, 1e-7) << smoothing;
  }
}

TEST(Smoothing, EveryModelComesToRestWhereTheActorDid) {
  for (const std::string& smoothing : kSnapshotModels) {
    const Played run = NetScene{.smoothing = smoothing,
                                .link = R"("latency": 0.05, "jitter": 0.04, "duplicate": 0.2)",
                                .sender = R"("send_hz": 20, "threshold": 0.3)",
                                .hero = hero_doing("vel.x = 5 if time < 1.03 else 0")}
                           .play();

    EXPECT_NEAR(run.last("ghost.error"), 0, 1e-6) << smoothing;
    // Mirror's clock sends 60 packets a second, whether or not anything moves.
    if (smoothing == R"("model": "mirror")") continue;
    EXPECT_LT(run.last("ghost.sent"), 15) << smoothing;
  }
}

TEST(Mirror, IsByDefaultANetworkTransformAt20HzOnA60HzTimeline) {
  const double buffer = 2.0 / 60;
  const double skipped_sends = 1.0 / 20 - 1.0 / 60;
  const double offset = 1.0 / 20;

  EXPECT_NEAR(settled_lag({.smoothing = R"("model": "mirror")", .sender = R"("threshold": 0)"}),
              0.05 + buffer + skipped_sends + offset - kFrame, 1e-7);
}

TEST(Sender, ByDefaultSendsHowTheActorMovedAndNotThePushIntoAWall) {
  const Played run = play(R"json({"clock": {"hz": 60, "seconds": 3},
      "world": {"solids": [{"box": {"min": [-9, -1, -9], "max": [9, 0, 9]}},
                           {"box": {"min": [4, 0, -9], "max": [5, 3, 9]}}]},
      "actors": {"hero": {"position": [0, 0.08, 0], "mover": {"model": "unity"},
                          "machine": {"update": ["vel = vec(5, -2, 0)"]}}},
      "links": {"wan": {"latency": 0.05}},
      "replicas": {"ghost": {"of": "hero", "link": "wan", "smoothing": {"model": "velocity"}}}})json");

  EXPECT_NEAR(run.last("ghost.pos.x"), run.last("hero.pos.x"), 1e-9);
  EXPECT_NEAR(std::ranges::min(run.column("ghost.pos.y")), 0.08, 1e-6);
}

TEST(Smoothing, EveryModelTurnsTheShortWayRound) {
  for (const std::string& smoothing : kSnapshotModels) {
    const auto facing =
        NetScene{.smoothing = smoothing,
                 .hero = R"("facing": 170, )" + hero_doing("if time > 1: facing = -170")}
            .play()
            .column("ghost.facing");

    for (const double angle : facing) ASSERT_GE(std::abs(angle), 170 - 1e-9) << smoothing;
    EXPECT_NEAR(facing.back(), -170, 1e-6) << smoothing;
  }
}

TEST(Smoothing, EveryModelCutsAtATeleportIfAskedEvenWhenItsPacketIsLost) {
  for (const std::string& smoothing : kSnapshotModels) {
    const Played run =
        NetScene{.smoothing = smoothing,
                 .link = R"("latency": 0.05, "outages": [{"at": 1, "seconds": 0.05}])",
                 .sender = R"("send_hz": 30, "cuts": true)",
                 .hero = hero_doing("if frame == 61: pos.x = 3")}
            .play();
    const std::vector<double> x = run.column("ghost.pos.x");
    const std::vector<double> cut = run.column("ghost.teleported");

    for (std::size_t row = 1; row < x.size(); ++row) {
      ASSERT_EQ(x[row] - x[row - 1], 3 * cut[row]) << smoothing << ", row " << row;
    }
    EXPECT_EQ(x.back(), 3) << smoothing;
  }
}

TEST(Buffered, CutsExactlyItsDelayAfterATeleport) {
  const auto x = NetScene{.smoothing = R"("model": "buffered", "delay": 0.2)",
                          .sender = R"("send_hz": 10)",
                          .hero = hero_doing("if frame == 62: pos.x = 3")}
                     .play()
                     .column("ghost.pos.x");

  EXPECT_EQ(x[73], 0);
  EXPECT_EQ(x[74], 3);
}

TEST(Buffered, UsesPacketsThatWereOvertaken) {
  const NetScene scene{.smoothing = R"("model": "buffered", "delay": 0.25)",
                       .link = R"("latency": 0.1, "jitter": 0.1, "duplicate": 0.3)",
                       .sender = R"("send_hz": 60)",
                       .hero = hero_doing("vel.x = 5 * sin(400 * time)")};
  const Played run = scene.play();
  const std::vector<double> truth = run.column("hero.pos.x");
  const std::vector<double> shown = run.column("ghost.pos.x");

  EXPECT_TRUE(std::equal(shown.begin() + 15, shown.end(), truth.begin()));
}

TEST(Buffered, HermiteFollowsTheSentVelocities) {
  // From 0 at rest to 1 at 20 m/s, in 0.1 s.
  const auto x =
      NetScene{.smoothing = R"("model": "buffered", "delay": 0.2, "interpolation": "hermite")",
               .sender = R"("send_hz": 10, "send_motion": false)",
               .hero = R"("machine": {"update": ["vel.x = 10"], "late_update": ["vel.x = 20"]})"}
          .play()
          .column("ghost.pos.x");

  EXPECT_NEAR(x[15], 0.25, 1e-12);
}

TEST(Buffered, ExtrapolatesForALimitedTimeAndEndsOnTheLastPositionSent) {
  const auto x = NetScene{.smoothing = R"("model": "buffered", "delay": 0.1, "extrapolation": 0.1)",
                          .link = R"("latency": 0.05, "outages": [{"at": 1.01, "seconds": 9}])"}
                     .play()
                     .column("ghost.pos.x");

  EXPECT_NEAR(*std::max_element(x.begin(), x.end()), 5.5, 1e-9);
  EXPECT_NEAR(x.back(), 5, 1e-9);
}

TEST(Buffered, StartsOnTimeAfterAQuietRest) {
  const Played run = NetScene{.smoothing = R"("model": "buffered", "delay": 0.1)",
                              .sender = R"("send_hz": 30, "threshold": 0.01)",
                              .hero = hero_doing("vel.x = 5 if frame > 120 else 0")}
                         .play();
  const std::vector<double> x = run.column("ghost.pos.x");

  EXPECT_EQ(x[126], 0);
  EXPECT_NEAR(x[127], 5 * kFrame, 1e-12);
  EXPECT_EQ(run.measure("ghost.starved_frames"), 0);
}

TEST(Source, ExtrapolatesAQuarterOfASecondThenHolds) {
  const Played run = NetScene{.smoothing = R"("model": "source")",
                              .link = R"("latency": 0.05, "outages": [{"at": 1.01, "seconds": 9}])"}
                         .play();

  EXPECT_NEAR(run.last("ghost.pos.x"), 5 * 1.25, 1e-9);
}

TEST(Source, CurvesFromThePreviousSlopeToTheNext) {
  // With a delay of 0.25 s, row 24 is half-way from the sample at 0.1 s to that at 0.2 s.
  const auto x = NetScene{.smoothing = R"("model": "source", "tick": 0.05)",
                          .link = "",
                          .sender = R"("send_hz": 10)",
                          .hero = hero_doing("vel.x = 10 if frame <= 6 else 30")}
                     .play()
                     .column("ghost.pos.x");

  EXPECT_NEAR(x[24], (1 + 4) / 2.0 + (1 - 3) / 8.0, 1e-9);
}

TEST(Projective, BlendsByMurphysFormula) {
  // At rest until the update of 0.1 s, which says 1 m and 10 m/s.
  const auto x = NetScene{.smoothing = R"("model": "projective")",
                          .link = "",
                          .sender = R"("send_hz": 10)",
                          .hero = hero_doing("vel.x = 10")}
                     .play()
                     .column("ghost.pos.x");

  const double t = 0.05;
  EXPECT_NEAR(x[9], lerp(10 * 0.5 * t, 1 + 10 * t, 0.5), 1e-12);
}

TEST(Projective, CarriesGravityForward) {
  NetScene scene{.smoothing = R"("model": "projective")",
                 .link = "",
                 .sender = R"("send_hz": 10)",
                 .hero = hero_doing("vel.y -= 10 * dt")};
  const double with = scene.play().measure("ghost.error_mean");
  scene.smoothing += R"(, "acceleration": false)";

  EXPECT_LT(with, scene.play().measure("ghost.error_mean") / 2);
}

TEST(Netcode, ItsClockSlewsToASmallChangeAndJumpsToALargeOne) {
  const TempFolder folder;
  const Json path =
      folder.write("steps.csv", "send_ms,delay_ms\n0,50\n1000,100\n3000,500\n9000,500\n");
  const auto clock =
      NetScene{.smoothing = R"("model": "netcode")", .link = R"("recording": )" + path.dump()}
          .play()
          .column("ghost.server_time");

  EXPECT_NEAR(clock[60], 1 - 0.1, 1e-8);
  EXPECT_NEAR(clock[180] - clock[120], 0.99, 1e-8);
  EXPECT_NEAR(clock[240], 4 - 0.55, 1e-8);
}

TEST(Unet, ARigidbodyChasesOnTheFixedStepAndSnapsWhenFar) {
  const auto chase = [](double distance) {
    return NetScene{.smoothing = R"("model": "unet", "mode": "rigidbody")",
                    .link = "",
                    .sender = R"("send_hz": 10)",
                    .hero = hero_doing(fmt::format("if frame == 1: pos.x = {}", distance)),
                    .clock = R"("hz": 100, "fixed_hz": 50, "seconds": 1)"}
        .play()
        .column("ghost.pos.x");
  };

  EXPECT_NEAR(chase(4)[15], 4 * (1 - 0.8 * 0.8 * 0.8), 1e-12);
  EXPECT_EQ(chase(6)[10], 6);
}

TEST(Sender, QuantisesAndSoSavesBytes) {
  const Played plain = NetScene{}.play();
  const Played coarse =
      NetScene{.sender = R"("send_hz": 30, "quantize": 0.5, "quantize_facing": 2)"}.play();

  for (const double x : coarse.column("ghost.pos.x")) ASSERT_EQ(std::fmod(x, 0.5), 0);
  EXPECT_EQ(plain.measure("ghost.bandwidth"), 121 * (32 + 3 * 4) / 4.0);
  EXPECT_EQ(coarse.measure("ghost.bandwidth"), 121 * (32 + 3) / 4.0);
}

TEST(Chain, EachHopHasItsOwnRateAndErrorIsFromTheRealActor) {
  const Played run =
      NetScene{.replicas = R"("client": {"of": "ghost", "link": "wan", "send_hz": 10},)"}.play();
  const std::vector<double> x = run.column("client.pos.x");

  // The server passes on at row 60 what the owner sent at row 56.
  for (std::size_t row = 63; row < 69; ++row) EXPECT_NEAR(x[row], 5 * 56 * kFrame, 1e-9);
  EXPECT_NEAR(run.column("client.error")[63], 5 * 7 * kFrame, 1e-9);
}

TEST(Chain, MistakenNamesAreRefused) {
  const auto with = [](const char* replicas) {
    return [=] { (void)NetScene{.replicas = replicas}.play(); };
  };

  EXPECT_TRUE(fails_with(with(R"("a": {"of": "b"}, "b": {"of": "a"},)"), "leads back to itself"));
  EXPECT_TRUE(fails_with(with(R"("a": {"of": "hero", "link": "wam"},)"), "did you mean 'wan'"));
  EXPECT_TRUE(fails_with(with(R"("a": {"of": "ghost", "smoothing": {"model": "rollback"}},)"),
                         "is a replica"));
}

TEST(Replica, ACameraCanFollowIt) {
  const Played run =
      NetScene{.top = R"("cameras": {"main": {"follow": "ghost", "size": [16, 9]}},)"}.play();

  EXPECT_EQ(run.column("main.pos.x"), run.column("ghost.pos.x"));
}

}  // namespace
}  // namespace feelbench::test
