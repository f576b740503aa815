#include <algorithm>

#include "feelbench/kernel/step.hpp"
#include "scenes.hpp"

namespace feelbench::test {
namespace {

/// It has states, presses, events, a bot and random numbers, all of which a copy must carry.
constexpr const char* kBusyHero = R"json(
  "machine": {"initial": "walk", "states": {
    "walk": {"fixed_update": ["vel.x = move_toward(vel.x, input.move.x * 5, 30 * dt)"],
             "transitions": [{"on": "dash.pressed", "to": "dash"}, {"on": "trip", "to": "dash"}]},
    "dash": {"enter": ["vel.x = 10 + random()"], "transitions": [{"after": 0.2, "to": "walk"}]}}},
  "input": [{"at": 0, "move": ["sign(sin(500 * time))", 0]}, {"at": 1, "dash": true},
            {"at": 1.1, "dash": false}, {"at": 2, "event": "trip"}])json";

/// It stands until row 60, then runs at 6 m/s.
constexpr const char* kSprinter =
    R"("machine": {"update": ["vel.x = input.move.x * 6"]}, "input": [{"frame": 60, "move": [1, 0]}])";

/// A preset's scenario, with `ghost` predicting one of its actors over a lossless link.
Played predicting(std::string_view preset, std::string_view actor) {
  return play(fmt::format(R"({{"extends": "scenarios/presets/{}.json",
      "links": {{"wan": {{"latency": 0.1, "jitter": 0.05}}}},
      "replicas": {{"ghost": {{"of": "{}", "link": "wan",
                               "smoothing": {{"model": "prediction"}}}}}}}})",
                          preset, actor));
}

TEST(Prediction, IsExactWithTheCollidingMovers) {
  for (const char* preset : {"character", "godot_template", "unreal_template", "precision"}) {
    const Played run = predicting(preset, "hero");

    EXPECT_EQ(run.measure("ghost.rollback_depth"), 0) << preset;
    EXPECT_EQ(run.measure("ghost.error_max"), 0) << preset;
  }
}

TEST(Prediction, LearnsOfAHitARoundTripLater) {
  const Played run = predicting("fighter", "partner");

  EXPECT_GE(run.measure("ghost.rollback_depth"), 2 * 0.05 / kFrame);
  EXPECT_LE(run.measure("ghost.rollback_depth"), 2 * 0.15 / kFrame);
  EXPECT_EQ(run.last("ghost.error"), 0);
}

TEST(Prediction, MakesNoCorrectionOnALosslessLink) {
  for (const char* clock :
       {R"("hz": 60, "seconds": 4)", R"("hz": 144, "seconds": 3, "jitter": 0.002)",
        R"("hz": 60, "fixed_hz": 50, "interpolate": true, "seconds": 4)"}) {
    const Played run =
        NetScene{.smoothing = R"("model": "prediction")",
                 .link = R"("latency": 0.1, "jitter": 0.09, "duplicate": 0.2, "reorder": 0.1)",
                 .hero = kBusyHero,
                 .clock = clock}
            .play();

    EXPECT_EQ(run.measure("ghost.corrections"), 0) << clock;
    EXPECT_EQ(run.measure("ghost.rollback_depth"), 0) << clock;
    EXPECT_EQ(run.measure("ghost.error_max"), 0) << clock;
  }
}

TEST(Prediction, IsCorrectedByTheInputThatTheServerMissed) {
  NetScene scene{.smoothing = R"("model": "prediction")",
                 .link = R"("latency": 0.05, "outages": [{"at": 1.01, "seconds": 0.05}])",
                 .sender = R"("send_hz": 20)",
                 .hero = kSprinter};
  const Played run = scene.play();

  EXPECT_NEAR(run.measure("ghost.correction_mean") * run.measure("ghost.corrections"),
              3 * 6 * kFrame, 1e-9);
  EXPECT_NEAR(run.last("ghost.error"), 3 * 6 * kFrame, 1e-9);

  scene.smoothing += R"(, "redundancy": 3)";
  EXPECT_EQ(scene.play().measure("ghost.corrections"), 0);
}

TEST(Prediction, RepeatsOnlyInputThatIsNotAcknowledged) {
  const auto bytes = NetScene{.smoothing = R"("model": "prediction", "redundancy": 100)",
                              .sender = R"("send_hz": 60)",
                              .hero = kSprinter}
                         .play()
                         .column("ghost.bytes");

  // A round trip of 6 frames and the new one go up, and a pose and a velocity come down.
  EXPECT_EQ(bytes[200] - bytes[199], (32 + 7 * 8) + (32 + 5 * 4));
}

TEST(Rollback, GoesBackByTheLatencyLessTheInputDelay) {
  for (const auto& [latency, delay, depth] :
       {std::tuple{0.1, 2, 4}, {0.09, 0, 6}, {0.05, 2, 1}, {0.05, 3, 0}, {0.05, 5, 0}}) {
    const Played run =
        NetScene{.smoothing = fmt::format(R"("model": "rollback", "input_delay": {})", delay),
                 .link = fmt::format(R"("latency": {})", latency),
                 .sender = R"("send_hz": 60)",
                 .hero = kSprinter}
            .play();

    EXPECT_EQ(run.measure("ghost.rollback_depth"), depth) << latency << ", " << delay;
    EXPECT_EQ(run.measure("ghost.corrections"), depth > 0 ? 1 : 0);
    EXPECT_NEAR(run.last("ghost.error"), delay * 6 * kFrame, 1e-9);
    if (depth > 0) {
      EXPECT_NEAR(run.measure("ghost.correction_max"), depth * 6 * kFrame, 1e-9);
    }
  }
}

TEST(Rollback, APressCostsOneRollback) {
  const auto replayed =
      NetScene{.smoothing = R"("model": "rollback", "input_delay": 0)",
               .sender = R"("send_hz": 60)",
               .hero = R"json("machine": {"update": ["if pressed(go): vel.x = 6"]},
                                            "input": [{"at": 1, "go": true}])json"}
          .play()
          .column("ghost.replayed");

  EXPECT_EQ(std::count(replayed.begin(), replayed.end(), 0), std::ssize(replayed) - 1);
}

TEST(Rollback, StallsEightFramesAheadOfConfirmedInputAndThenCatchesUp) {
  const Played run = NetScene{.smoothing = R"("model": "rollback")",
                              .link = R"("latency": 0.05, "outages": [{"at": 1.01, "seconds": 2}])",
                              .sender = R"("send_hz": 60)",
                              .hero = kSprinter}
                         .play();

  // Row 60 is the last confirmed until row 184 reads the packet of row 181.
  EXPECT_EQ(run.measure("ghost.starved_frames"), 183 - (60 + 8 + 2));
  EXPECT_EQ(run.measure("ghost.rollback_depth"), 8);
  EXPECT_NEAR(run.measure("ghost.correction_max"), 8 * 6 * kFrame, 1e-9);
  EXPECT_NEAR(run.column("ghost.error")[184], 2 * 6 * kFrame, 1e-9);
}

TEST(Rollback, ACorrectionCanBeSpreadOverTime) {
  const auto x =
      NetScene{.smoothing = R"("model": "rollback", "input_delay": 0, "smooth_time": 0.1)",
               .sender = R"("send_hz": 60)",
               .hero = kSprinter}
          .play()
          .column("ghost.pos.x");

  EXPECT_EQ(x[63], 0);
  EXPECT_NEAR(x[64], 0.1, 1e-9);
  EXPECT_NEAR(x[67], 0.7 - 0.3 / 2, 1e-9);
  EXPECT_NEAR(x[70], 1, 1e-9);
}

TEST(Rerun, LeavesTheRealActorAloneAndResumesFromACopiedState) {
  NetScene scene{.link = R"("latency": 0.1, "jitter": 0.05, "loss": 0.3)",
                 .hero = kBusyHero,
                 .clock = R"("hz": 60, "fixed_hz": 50, "interpolate": true, "seconds": 4)"};
  const Played plain = scene.play();
  for (const char* model : {"prediction", "rollback"}) {
    scene.smoothing = fmt::format(R"("model": "{}")", model);
    const Played run = scene.play();
    State resumed = run.rows[100];
    while (resumed.moment.frame < 240) step(*run.setup.model, resumed);

    EXPECT_GT(run.measure("ghost.corrections"), 0) << model;
    EXPECT_EQ(run.column("hero.pos.x"), plain.column("hero.pos.x")) << model;
    EXPECT_EQ(run.texts("hero.events"), plain.texts("hero.events")) << model;
    EXPECT_EQ(run.column("time"), plain.column("time")) << model;
    EXPECT_TRUE(resumed.slots == run.rows.back().slots && resumed.bytes == run.rows.back().bytes)
        << model;
  }
}

}  // namespace
}  // namespace feelbench::test
