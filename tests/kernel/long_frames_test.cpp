#include <algorithm>

#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// Two seconds of a body that counts its fixed steps in each frame, and adds up what `update` sees.
Played play_long_frames(std::string_view mover, std::string_view clock) {
  return play(fmt::format(R"j({{"dims": 2, "clock": {{"seconds": 2, {}}}, "actors": {{"hero": {{
    "mover": {{"model": "{}"}}, "vars": {{"steps": 0, "in_frame": 0, "elapsed": 0, "timer": 0}},
    "machine": {{"fixed_update": ["vel.x = 60", "steps += 1"],
                 "update": ["in_frame = steps", "steps = 0", "elapsed += dt",
                            "timer = since(frame == 1)"]}}}}}}}})j",
                          clock, mover));
}

double most_steps(const Played& run) { return std::ranges::max(run.column("hero.in_frame")); }

constexpr std::string_view kHitch = R"("fixed_hz": 60, "hitches": [{"at": 0.5, "seconds": 0.5}])";

TEST(LongFrames, RunEightFixedStepsWithGodotsMover) {
  const Played run = play_long_frames("godot", kHitch);

  EXPECT_EQ(most_steps(run), 8);
  EXPECT_NEAR(run.last("hero.pos.x"), 120 - (31 - 8), 1e-9);
}

TEST(LongFrames, AdvanceAThirdOfASecondOtherwise) {
  for (const std::string_view mover : {"unity", "translate"}) {
    const Played run = play_long_frames(mover, kHitch);
    const double game_time = 2 - (31.0 - 20) / 60;

    EXPECT_EQ(most_steps(run), 20) << mover;
    EXPECT_NEAR(run.last("hero.elapsed"), game_time, 1e-9) << mover;
    EXPECT_NEAR(run.last("hero.timer"), game_time - 1.0 / 60, 1e-9) << mover;
  }
}

TEST(LongFrames, AreBoundedByMaxDtIfItIsGiven) {
  EXPECT_EQ(most_steps(play_long_frames("godot", fmt::format(R"("max_dt": 1, {})", kHitch))), 31);
  EXPECT_EQ(most_steps(play_long_frames("unity", fmt::format(R"("max_dt": 0.1, {})", kHitch))), 6);
}

TEST(LongFrames, AreBoundedAmongRecordedFrameTimesToo) {
  const Played run = play_long_frames("godot", R"("fixed_hz": 100, "frame_times": [0.02, 0.48])");

  EXPECT_EQ(most_steps(run), 8);
  EXPECT_NEAR(run.last("hero.elapsed"), 4 * (0.02 + 0.08), 1e-9);
}

TEST(LongFrames, DoNotIncludeThoseOfALowSteadyRate) {
  EXPECT_NEAR(play_long_frames("godot", R"("hz": 2, "fixed_hz": 60)").last("hero.pos.x"), 120,
              1e-9);
}

}  // namespace
}  // namespace feelbench::test
