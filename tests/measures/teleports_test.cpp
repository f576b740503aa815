#include <cmath>

#include "feelbench/base/text.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

using test::Played;

/// The stick is held from 0.2 s to 2 s. A camera and a replica watch.
Played stroll(std::string_view machine, std::string_view clock = R"("hz": 60)") {
  return test::play(fmt::format(R"({{"dims": 2, "clock": {{{}, "seconds": 3}},
    "actors": {{"hero": {{"machine": {{{}}},
                        "input": [{{"at": 0.2, "move": [1, 0]}}, {{"at": 2, "move": [0, 0]}}]}}}},
    "cameras": {{"main": {{"follow": "hero", "smoothing": {{"model": "lerp", "rate": 3}}}}}},
    "links": {{"wan": {{"latency": 0.05}}}},
    "replicas": {{"ghost": {{"of": "hero", "link": "wan", "send_hz": 10, "cuts": true,
                           "smoothing": {{"model": "buffered", "delay": 0.2}}}}}}}})",
                                clock, machine));
}

double teleports_in(const Played& played) {
  double count = 0;
  for (const double flag : played.column("hero.teleported")) count += flag;
  return count;
}

TEST(MovingByPos, HasTheMeasuresOfMovingByVel) {
  const Played by_vel = stroll(R"("update": ["vel = input.move * 5"])");
  for (const char* lines :
       {R"("pos += input.move * 5 * dt")", R"("pos = pos + input.move * 5 * dt")",
        R"("let stride = input.move.x * 5 * dt", "pos.x += stride")",
        R"("pos.x += input.move.x / 12")",
        R"j("pos.x = move_toward(pos.x, 100, input.move.x * 5 * dt)")j",
        R"j("vel = input.move * 5", "pos.x = clamp(pos.x, -100, 100)")j",
        R"("vel = input.move * 2", "pos += input.move * 3 * dt")"}) {
    SCOPED_TRACE(lines);
    const Played by_pos = stroll(fmt::format(R"("update": [{}])", lines));
    EXPECT_NEAR(by_pos.measure("hero.top_speed"), 5, 1e-9);
    for (const char* name : {"hero.time_to_top_speed", "hero.stopping_time", "hero.input_to_motion",
                             "main.lag", "main.settling_time", "ghost.lag", "ghost.error_max"}) {
      if (std::isnan(by_vel.measure(name))) continue;
      EXPECT_NEAR(by_pos.measure(name), by_vel.measure(name), 1e-6) << name;
    }
    // A lerp at rate r trails by v (1 / r - dt), less what 108 frames leave to be made up.
    EXPECT_NEAR(by_pos.measure("main.lag"), 5 * (1 / 3.0 - 1 / 60.0) * (1 - std::pow(0.95, 108)),
                1e-9);
    EXPECT_NEAR(by_pos.measure("ghost.stutter"), 0, 1e-6);
  }
}

TEST(MovingByPos, HasItsSpeedInAnyPhaseAtAnyRate) {
  for (const char* phase : {"update", "fixed_update", "late_update"}) {
    for (const char* clock :
         {R"("hz": 144, "fixed_hz": 50)", R"("hz": 30, "fixed_hz": 50)", R"("hz": 5)",
          R"("hz": 60, "fixed_hz": 60)", R"("hz": 60, "fixed_hz": 50, "interpolate": true)"}) {
      const Played played =
          stroll(fmt::format(R"("{}": ["pos += input.move * 90 * dt"])", phase), clock);
      EXPECT_NEAR(played.measure("hero.top_speed"), 90, 1e-6) << phase << clock;
      EXPECT_EQ(teleports_in(played), 0) << phase << clock;
    }
  }
}

TEST(MovingByPos, AJumpThatEndsAtAScriptedFloorIsMeasured) {
  const Played played = test::play(R"j({"dims": 2, "unit": "px", "clock": {"hz": 10, "seconds": 2},
    "actors": {"hero": {"vars": {"rise": 0}, "machine": {"late_update": [
      "if frame == 3: rise = 400", "rise -= 1000 * dt", "pos.y += rise * dt",
      "grounded = pos.y <= 0", "if grounded: pos.y = 0; rise = 0"]}}}})j");
  EXPECT_EQ(teleports_in(played), 0);
  EXPECT_NEAR(played.measure("hero.jump_height"), 30 + 20 + 10, 1e-9);
}

TEST(Teleports, AreInNoMeasureOfAnActorCameraOrReplica) {
  const std::string walk = R"("update": ["pos += input.move * 5 * dt")";
  const Played steady = stroll(walk + "]");
  for (const char* leap : {"if frame == 100: pos = vec(-30, 0)", "if frame == 100: pos.x += 40",
                           "if pos.x > 7: pos.x -= 20", "pos.x = (pos.x + 20) % 27 - 20"}) {
    SCOPED_TRACE(leap);
    const Played played = stroll(fmt::format(R"({}, "{}"])", walk, leap));
    EXPECT_EQ(teleports_in(played), 1);
    EXPECT_NEAR(played.measure("hero.top_speed"), 5, 1e-9);
    EXPECT_NEAR(played.measure("hero.stopping_distance"), 0, 1e-9);
    EXPECT_LE(played.measure("main.lag"), steady.measure("main.lag"));
    // A stop gives v r / dt, and a share r dt more if the camera is still gathering speed.
    EXPECT_LE(played.measure("main.jerk_max"), 5 * 3 * 60 * 1.05);
    EXPECT_NEAR(played.measure("ghost.error_max"), 5 * 0.2, 1e-6);
    EXPECT_NEAR(played.measure("ghost.lag"), 0.2, 0.005);
  }
}

TEST(Teleports, EndAJump) {
  const auto jump = [](int respawn) {
    return test::play(fmt::format(R"j({{"dims": 2, "clock": {{"hz": 10, "seconds": 3}},
      "actors": {{"hero": {{"machine": {{
        "update": ["if frame == 3: vel.y = 40", "vel.y -= 100 * dt"],
        "after_move": ["if frame == {}: pos = vec(0, 20); vel.y = 0",
                       "grounded = pos.y <= 0", "if grounded: pos.y = 0; vel.y = 0"]}}}}}}}})j",
                                  respawn));
  };
  const Played falling = jump(8);
  EXPECT_NEAR(falling.measure("hero.jump_height"), 3 + 2 + 1, 1e-9);
  EXPECT_TRUE(std::isnan(falling.measure("hero.air_time")));
  EXPECT_TRUE(std::isnan(jump(4).measure("hero.jump_height")));
}

}  // namespace
}  // namespace feelbench
