#include <algorithm>
#include <cmath>

#include "cameras/filmed.hpp"

namespace feelbench::test {
namespace {

const std::string kLerp = R"("smoothing": {"model": "lerp", "rate": 6})";
const std::string kGodot = R"("smoothing": {"model": "godot", "speed": 6})";
/// Out to x = 10 at 1 s, and back to 0 at 2 s.
const std::string kThereAndBack = along_x("10 - 10 * abs(min(time, 2) - 1)");

TEST(Camera, IsExactlyOnItsTargetByDefault) {
  for (const int dims : {2, 3}) {
    const Played run = film({.script = R"("vel.x = 3.3", "vel.y = -0.7")", .dims = dims});
    EXPECT_EQ(run.column("main.pos.x"), run.column("hero.pos.x"));
    EXPECT_EQ(run.column("main.pos.y"), run.column("hero.pos.y"));
    EXPECT_EQ(run.last("main.screen.x"), 0);
  }
}

TEST(Camera, HoldsTheOffsetTargetAtItsScreenPosition) {
  const Played run = film({.camera = R"("target_offset": [0, 1], "screen_position": [-0.5, 0])"});
  EXPECT_EQ(run.column("main.pos.x")[0], 4);
  EXPECT_EQ(run.last("main.pos.y"), 1);
  EXPECT_EQ(run.last("main.screen.x"), -0.5);
}

TEST(CameraSmoothing, HasARateForEachAxis) {
  const Played run = film({.camera = R"("smoothing": {"model": "lerp", "rate": [10, 4]})",
                           .script = R"json("vel = vec(5, 5)")json",
                           .seconds = 8,
                           .hz = 50});
  EXPECT_NEAR(40 - run.last("main.pos.x"), 5 * (1.0 / 10 - 0.02), 1e-9);
  EXPECT_NEAR(40 - run.last("main.pos.y"), 5 * (1.0 / 4 - 0.02), 1e-9);
}

TEST(CameraSmoothing, LerpSnapsWhereGodotOvershoots) {
  const auto first_frame = [](const std::string& camera) {
    return film({.camera = camera, .script = along_x("10"), .hz = 4}).column("main.pos.x")[1];
  };
  EXPECT_EQ(first_frame(kLerp), 10);
  EXPECT_EQ(first_frame(kGodot), 15);
}

TEST(CameraSmoothing, SaysWhyItDiverged) {
  EXPECT_TRUE(fails_with(
      [] { film({.camera = kGodot, .script = along_x("10"), .seconds = 1000, .hz = 1}); },
      "speed * dt is above 2"));
}

TEST(CameraSmoothing, LimitsSpeedOnEachAxisUnlessAsAVector) {
  const auto speed_x = [](const char* as_vector) {
    const std::vector<double> x =
        film({.camera = fmt::format(
                  R"("smoothing": {{"model": "smooth_damp", "max_speed": 2, "as_vector": {}}})",
                  as_vector),
              .script = R"json("vel = vec(50, 50)")json"})
            .column("main.pos.x");
    return x[240] - x[180];
  };
  EXPECT_NEAR(speed_x("false") / speed_x("true"), std::sqrt(2), 1e-9);
}

TEST(CameraLookAhead, FixedStartsAheadAndTurnsWithTheFacing) {
  const Played run = film({.camera = R"("look_ahead": {"model": "fixed", "distance": 3})",
                           .script = R"("facing = 90")"});
  EXPECT_EQ(run.column("main.pos.x")[0], 3);
  EXPECT_EQ(run.last("main.pos.x"), 0);
  EXPECT_EQ(run.last("main.pos.y"), 3);
}

TEST(CameraLookAhead, MidpointFeedsBackThroughThePreviousFramesView) {
  const Played run = film({.camera = R"("look_ahead": {"model": "midpoint", "weight": 0.25})",
                           .input = R"({"at": 0, "mouse": [0.75, 0]})"});
  const std::vector<double> camera = run.column("main.pos.x");
  const std::vector<double> mouse = run.column("main.mouse.x");
  for (int n = 1; n < 20; ++n) {
    EXPECT_NEAR(camera[n], 2 * (1 - std::pow(0.25, n)), 1e-12);
    EXPECT_EQ(mouse[n], camera[n - 1] + 6);
  }
}

TEST(CameraLookAhead, VelocityCanIgnoreHeightAndBeLimited) {
  const Played run = film(
      {.camera =
           R"("look_ahead": {"model": "velocity", "time": 1, "ignore_y": true, "max_distance": 2})",
       .script = R"json("vel = vec(4, 3)")json"});
  EXPECT_NEAR(run.last("main.pos.x"), 18, 1e-9);
  EXPECT_NEAR(run.last("main.pos.y"), 12, 1e-9);
}

TEST(CameraLookAhead, FlipsOnlyPastItsThresholdAndCrossesAtItsSpeed) {
  const std::vector<double> screen =
      film({.camera = R"("look_ahead": {"model": "flip", "distance": 2, "threshold": 1.05,
                                        "speed": 12})",
            .script = kThereAndBack})
          .column("main.screen.x");
  EXPECT_NEAR(screen[66] * 8, -2, 1e-9);  // 1 m back from the furthest point
  EXPECT_NEAR(screen[67] * 8, -1.8, 1e-9);
  EXPECT_NEAR(screen.back() * 8, 2, 1e-9);
}

TEST(CameraZones, MarginsMayDifferOnEachSide) {
  const std::vector<double> x =
      film({.camera = R"("dead_zone": {"left": 0.5, "right": 0.25})", .script = kThereAndBack})
          .column("main.pos.x");
  EXPECT_EQ(x[11], 0);
  EXPECT_NEAR(x[60], 8, 1e-9);
  EXPECT_EQ(x[90], x[60]);
  EXPECT_NEAR(x.back(), 4, 1e-9);
}

TEST(CameraZones, GodotKeepsChasingItsDraggedPointAfterTheTargetTurns) {
  const auto end_of = [](const std::string& smoothing) {
    return film({.camera = R"("dead_zone": 0.5, )" + smoothing,
                 .script = along_x("10 if frame == 1 else 4")})
        .last("main.pos.x");
  };
  EXPECT_NEAR(end_of(kGodot), 6, 1e-9);
  EXPECT_NEAR(end_of(kLerp), 0.6, 1e-9);
}

TEST(CameraZones, TheHardLimitHoldsTheRealTargetAgainstTheLookAhead) {
  const Played run =
      film({.camera = R"("hard_limit": 0.5, "look_ahead": {"model": "fixed", "distance": 7})"});
  EXPECT_EQ(run.column("main.screen.x")[0], -0.5);
  EXPECT_EQ(run.last("main.screen.x"), -0.5);
}

TEST(CameraBounds, OnlyClampingWhatIsShownMakesTheViewStick) {
  const auto path = [](const char* clamp) {
    return film({.camera = fmt::format(
                     R"({}, "bounds": {{"min": [-99, -99], "max": [10, 99], "clamp": "{}"}})",
                     kLerp, clamp),
                 .script = along_x("10 if time <= 2 else 0")})
        .column("main.pos.x");
  };
  EXPECT_NEAR(path("goal")[1], 0.2, 1e-9);
  EXPECT_NEAR(path("camera")[1], 1, 1e-9);
  EXPECT_EQ(path("camera")[120], 2);
  EXPECT_NEAR(path("camera")[121], 1.8, 1e-9);
  EXPECT_EQ(path("shown")[135], 2);  // 10 * 0.9^15 is still above 2
  EXPECT_LT(path("shown")[136], 2);
}

TEST(CameraBounds, ALevelSmallerThanTheViewIsCentredAndTheOffsetComesAfter) {
  const Played run = film({.camera = R"("bounds": {"min": [0, 0], "max": [10, 20]},
                                        "offset": [0, -1])"});
  EXPECT_EQ(run.last("main.pos.x"), 5);
  EXPECT_EQ(run.last("main.pos.y"), 3.5);
}

TEST(CameraBounds, AreTheLevelsOwnUnlessGiven) {
  const Played run =
      film({.camera = R"("bounds": {})",
            .script = R"("vel.x = 20")",
            .rest = R"("world": {"grid": {"rows": ["....", "...."], "cell_size": 10}})"});
  EXPECT_EQ(run.column("main.pos.x")[0], 8);
  EXPECT_EQ(run.last("main.pos.x"), 32);
  EXPECT_EQ(run.last("main.pos.y"), 4.5);
  EXPECT_TRUE(fails_with([] { film({.camera = R"("bounds": {})"}); }, "there is no level"));
}

TEST(Camera, CutsOnATeleportUnlessToldNotTo) {
  const std::string teleport = R"("if frame == 30: pos.x = 100")";
  const Played cut = film({.camera = kLerp, .script = teleport});
  EXPECT_EQ(cut.column("main.pos.x"), cut.column("hero.pos.x"));
  EXPECT_EQ(cut.measure("main.jerk_max"), 0);
  const Played panned =
      film({.camera = kLerp + R"(, "cut_on_teleport": false)", .script = teleport});
  EXPECT_NEAR(panned.column("main.pos.x")[30], 10, 1e-9);
}

TEST(Camera, EasesAcrossATeleportWhereItsEngineDoes) {
  const auto after_teleport = [](const std::string& smoothing) {
    return film({.camera = R"("smoothing": )" + smoothing,
                 .script = R"("if frame == 30: pos.x = 100")"})
        .column("main.pos.x")[30];
  };
  EXPECT_NEAR(after_teleport(R"({"model": "godot", "speed": 6})"), 10, 1e-9);
  EXPECT_NEAR(after_teleport(R"({"model": "cinemachine", "damping": "1 / 60"})"), 99, 1e-6);
}

TEST(Camera, StartsOnATargetOutsideItsLimitsAsGodotsDoes) {
  const std::vector<double> x =
      film({.camera = R"("size": [16, 9], "smoothing": {"model": "godot", "speed": 5},
                         "bounds": {"min": [-2, -99], "max": [99, 99], "clamp": "goal"})"})
          .column("main.pos.x");

  EXPECT_NEAR(x[10], 6 - 6 * std::pow(11.0 / 12, 10), 1e-9);
}

TEST(Camera, ATeleportIsNoVelocityToLookAheadBy) {
  const Played run = film({.camera = R"("look_ahead": {"model": "velocity", "time": 1})",
                           .script = R"("if frame == 30: pos.x = 100")"});
  EXPECT_EQ(run.column("main.pos.x"), run.column("hero.pos.x"));
}

TEST(Camera, UpdatedBeforeItsTargetIsAFrameBehind) {
  const Played run = film({.camera = R"("update": "before_target")", .script = R"("vel.x = 6")"});
  EXPECT_EQ(run.column("main.pos.x")[100], run.column("hero.pos.x")[99]);
  EXPECT_NEAR(run.last("main.screen.x"), 0.1 / 8, 1e-12);
}

TEST(Camera, SnapsToPixelsWithoutStallingItsSmoothing) {
  const Played run = film({.camera = kLerp + R"(, "pixel_snap": 0.25)", .script = along_x("3")});
  for (const double x : run.column("main.pos.x")) EXPECT_EQ(x * 4, std::round(x * 4));
  EXPECT_EQ(run.last("main.pos.x"), 3);
}

TEST(Camera, ZoomsToFitSeveralTargetsWithinItsLimits) {
  const Played run = play(R"({"dims": 2, "clock": {"hz": 10, "seconds": 10},
    "actors": {"a": {"mover": {"model": "translate"}},
               "b": {"mover": {"model": "translate"}, "machine": {"update": ["vel.x = 10"]}}},
    "cameras": {"main": {"follow": ["a", "b"], "zoom_to_fit": {"margin": 1, "max_scale": 4}}}})");
  const std::vector<double> width = run.column("main.size.x");
  EXPECT_EQ(width[10], 16);
  EXPECT_NEAR(width[30], 32, 1e-9);
  EXPECT_NEAR(run.column("main.pos.x")[30], 15, 1e-9);
  EXPECT_EQ(width.back(), 64);
  EXPECT_NEAR(run.measure("main.time_off_screen"), 3.6, 1e-9);
}

TEST(Camera, FollowsAReplica) {
  const Played run = play(R"({"dims": 2, "clock": {"hz": 60, "seconds": 1},
    "actors": {"hero": {"mover": {"model": "translate"}, "machine": {"update": ["vel.x = 5"]}}},
    "links": {"wan": {"latency": 0.1}},
    "replicas": {"ghost": {"of": "hero", "link": "wan", "send_hz": 10,
                           "smoothing": {"model": "snap"}}},
    "cameras": {"main": {"follow": "ghost"}}})");
  EXPECT_EQ(run.column("main.pos.x"), run.column("ghost.pos.x"));
  EXPECT_NEAR(run.last("main.pos.x"), 4.5, 1e-9);
}

TEST(CameraShake, GrowsAsAPowerOfTraumaWhichFallsLinearly) {
  const auto shaken = [](double amount, double decay, double hz) {
    return film({.camera = fmt::format(R"("shake": {{"max_offset": [2, 1], "max_roll": 5,
                                                    "exponent": 3, "decay": {}}})",
                                       decay),
                 .script = fmt::format(R"json("if frame == 1: add_trauma({})")json", amount),
                 .hz = hz});
  };
  const std::vector<double> full = shaken(7, 0, 60).column("main.pos.x");
  const std::vector<double> part = shaken(0.6, 0, 60).column("main.pos.x");
  const std::vector<double> slow = shaken(7, 0, 30).column("main.pos.x");
  for (std::size_t row = 0; row < slow.size(); ++row) {
    EXPECT_NEAR(part[row], 0.216 * full[row], 1e-12);
    EXPECT_EQ(slow[row], full[2 * row]);
  }
  const auto [low, high] = std::minmax_element(full.begin(), full.end());
  EXPECT_NEAR(*low, -1.75, 0.25);
  EXPECT_NEAR(*high, 1.75, 0.25);

  const Played fading = shaken(0.6, 0.8, 60);
  EXPECT_NEAR(fading.column("main.trauma")[31], 0.2, 1e-12);
  EXPECT_NE(fading.column("main.roll")[31], 0);
  EXPECT_EQ(fading.last("main.pos.x"), 0);
}

TEST(Aim, IsTheMouseThroughTheActorsCameraInTheSameFrame) {
  const Played run = film({.script = R"json("facing = angle(aim() - pos)")json",
                           .input = R"({"frame": 5, "mouse": [0.5625, 1]})"});
  EXPECT_NEAR(run.column("hero.facing")[6], 45, 1e-9);
}

TEST(Aim, WithoutACameraIsTheMouseVectorOnTheGround) {
  const Played run = play(R"json({"clock": {"frames": 1},
    "actors": {"hero": {"position": [5, 1, 5], "mover": {"model": "translate"},
                        "machine": {"update": ["facing = angle(aim() - pos)", "add_trauma(1)"]},
                        "input": [{"at": 0, "mouse": [-1, 1]}]}}})json");
  EXPECT_NEAR(run.last("hero.facing"), 135, 1e-9);
}

TEST(CameraErrors, NameTheirCause) {
  const auto refused = [](const char* camera, const char* part) {
    return fails_with([&] { film({.camera = camera}); }, part);
  };
  EXPECT_TRUE(refused(R"("fov": 60)", "is for 3D cameras"));
  EXPECT_TRUE(refused(R"("size": [16, 0])", "size[1]: must be at least"));
  EXPECT_TRUE(refused(R"("player": "hera")", "did you mean 'hero'"));
  EXPECT_TRUE(refused(R"("smoothing": {"model": "lerp", "speed": 1})", "unknown key 'speed'"));
  EXPECT_TRUE(refused(R"("bounds": {"min": [1, 1], "max": [0, 2]})", "max is below min"));
  EXPECT_TRUE(fails_with([] { film({.script = R"json("add_trauma(1, mian)")json"}); },
                         "did you mean 'main'"));
  EXPECT_TRUE(fails_with(
      [] {
        play(R"({"clock": {"frames": 1}, "actors": {"hero": {"mover": {"model": "translate"}}},
                 "cameras": {"main": {"follow": "hreo"}}})");
      },
      "did you mean 'hero'"));
}

}  // namespace
}  // namespace feelbench::test
