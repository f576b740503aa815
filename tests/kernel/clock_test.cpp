#include <algorithm>

#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

/// A body at 1 m/s that counts its fixed steps, and the presses that each phase sees.
Played play_clock(std::string_view clock, std::string_view input = "") {
  return play(fmt::format(R"j({{"dims": 2, "clock": {{{}}}, "actors": {{"hero": {{
    "vars": {{"steps": 0, "fixed_presses": 0, "frame_presses": 0, "seen_dt": 0}},
    "machine": {{"fixed_update": ["vel.x = 1", "steps += 1", "fixed_presses += pressed(fire)"],
                 "update": ["frame_presses += pressed(fire)", "seen_dt = dt"]}},
    "input": [{}]}}}}}})j",
                          clock, input));
}

TEST(Clock, EndsOnTheFirstFrameAtOrAfterItsLength) {
  EXPECT_EQ(play_clock(R"("hz": 60, "seconds": 0.05)").result.frames, 3);
  EXPECT_EQ(play_clock(R"("hz": 60, "seconds": 0.051)").result.frames, 4);
  EXPECT_EQ(play_clock(R"("hz": 59.94, "seconds": 100)").result.frames, 5994);
}

TEST(Clock, FixedStepsFollowTheirOwnRate) {
  for (const int hz : {24, 50, 60, 144}) {
    const Played run = play_clock(fmt::format(R"("hz": {}, "fixed_hz": 50, "seconds": 2)", hz));
    EXPECT_EQ(run.last("hero.steps"), 100) << hz;
    EXPECT_NEAR(run.last("hero.pos.x"), 2, 1e-12) << hz;
  }
}

TEST(Clock, ABodyAt60DrawnAt144StandsStillOn84Frames) {
  const auto motion =
      play_clock(R"("hz": 144, "fixed_hz": 60, "seconds": 1)").column("hero.motion.x");

  EXPECT_EQ(std::count(motion.begin() + 1, motion.end(), 0.0), 84);
}

TEST(Clock, InterpolationDrawsTheBodyOneFixedStepAgo) {
  const Played run = play_clock(R"("hz": 144, "fixed_hz": 60, "interpolate": true, "seconds": 1)");
  const auto x = run.column("hero.pos.x");

  for (std::size_t row = 3; row < x.size(); ++row)
    ASSERT_NEAR(x[row], static_cast<double>(row) / 144 - 1.0 / 60, 1e-12) << row;
}

TEST(Clock, APressIsSeenByExactlyOneFixedStepAndOneFrame) {
  for (const int hz : {15, 60, 240}) {
    for (int frame = 1; frame < 8; ++frame) {
      const Played run =
          play_clock(fmt::format(R"("hz": {}, "fixed_hz": 50, "seconds": 1)", hz),
                     fmt::format(R"({{"frame": {}, "fire": true}}, {{"frame": {}, "fire": false}})",
                                 frame, frame + 1));
      ASSERT_EQ(run.last("hero.fixed_presses"), 1) << hz << " " << frame;
      ASSERT_EQ(run.last("hero.frame_presses"), 1) << hz << " " << frame;
    }
  }
}

TEST(Clock, JitterStaysWithinItsBoundAndLosesNoDistance) {
  const Played run = play_clock(R"("hz": 100, "jitter": 0.004, "seconds": 2)");
  const auto dt = run.column("hero.seen_dt");
  const auto [least, most] = std::minmax_element(dt.begin() + 1, dt.end());

  EXPECT_GE(*least, 0.006);
  EXPECT_LE(*most, 0.014);
  EXPECT_GT(*most - *least, 0.004);
  EXPECT_NEAR(run.last("hero.pos.x"), run.last("time"), 1e-12);
}

TEST(Clock, AHitchLengthensOneFrameAndFixedStepsCatchUp) {
  const Played run = play_clock(
      R"("hz": 10, "fixed_hz": 10, "frames": 4, "max_dt": 1,
"hitches": [{"at": 0.1, "seconds": 0.3}])");

  EXPECT_EQ(run.column("time"), (std::vector{0.0, 0.1, 0.5, 0.6, 0.7}));
  EXPECT_EQ(run.column("hero.steps"), (std::vector{0.0, 1.0, 5.0, 6.0, 7.0}));
}

TEST(Clock, RecordedFrameTimesRepeat) {
  const TempFolder folder;
  const Json path = folder.write("frames.csv", "ms\n10\n30\n");
  const std::vector times{0.0, 0.01, 0.04, 0.05};

  EXPECT_EQ(play_clock(R"("frames": 3, "frame_times": [0.01, 0.03])").column("time"), times);
  EXPECT_EQ(play_clock(R"("frames": 3, "frame_times": )" + path.dump()).column("time"), times);
}

TEST(Clock, ScriptsCanBeGivenAnotherDt) {
  const Played run = play_clock(R"("hz": 60, "dt": 1, "frames": 6)");

  EXPECT_EQ(run.last("hero.pos.x"), 6);
  EXPECT_EQ(run.last("time"), 0.1);
}

}  // namespace
}  // namespace feelbench::test
