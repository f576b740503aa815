#include <filesystem>
#include <set>

#include "feelbench/kernel/model.hpp"
#include "feelbench/trace/table.hpp"
#include "motion_support.hpp"

namespace feelbench::test {
namespace {

constexpr std::string_view kRecordings = "tests/motion/recordings/";

std::vector<std::string> recordings_in(const std::string& engine) {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(std::string(kRecordings) + engine)) {
    names.insert(engine + "/" + file.path().stem().string());
  }
  return {names.begin(), names.end()};
}

struct Replay {
  explicit Replay(const std::string& name, const std::vector<Override>& changes = {})
      : path(std::string(kRecordings) + name),
        played(Spec::load(path + ".json").with(changes)),
        recorded(Table::parse(read_text(path + ".csv"), path, {"tick"})) {}

  /// The largest distance between a simulated vector and the recorded columns PREFIX + axis.
  [[nodiscard]] double deviation(const std::string& channel, const std::string& prefix) const {
    const std::vector<Vec3> ours = vectors(played, channel);
    const std::vector<double> x = column(prefix + "x");
    const std::vector<double> y = column(prefix + "y");
    const std::vector<double> z = column(prefix + "z");
    EXPECT_EQ(ours.size(), x.size());
    double largest = 0;
    for (std::size_t row = 0; row < std::min(ours.size(), x.size()); ++row) {
      largest = std::max(largest, distance(ours[row], {x[row], y[row], z[row]}));
    }
    return largest;
  }
  [[nodiscard]] std::vector<double> column(const std::string& name) const {
    std::vector<double> values(recorded.rows());
    for (std::size_t row = 0; row < values.size(); ++row)
      values[row] = recorded.number(row, recorded.require(name));
    return values;
  }

  std::string path;
  Played played;
  Table recorded;
};

TEST(Recordings, TheUnityMoverStaysWithinAMillimetreOfPhysX) {
  const std::vector<std::string> names = recordings_in("physx");
  ASSERT_EQ(names.size(), 15U);
  for (const std::string& name : names) {
    const Replay replay(name);
    EXPECT_LE(replay.deviation("hero.pos", ""), 0.001) << name;
    if (name.starts_with("physx/blog")) continue;
    EXPECT_EQ(replay.played.column("hero.grounded"), replay.column("grounded")) << name;
  }
}

TEST(Recordings, TheUnityMoverStaysWithinAMillimetreOfPhysXOnMeshes) {
  const std::vector<std::string> names = recordings_in("physx_mesh");
  ASSERT_EQ(names.size(), 6U);
  for (const std::string& name : names) {
    const Replay replay(name);
    EXPECT_LE(replay.deviation("hero.pos", ""), 0.001) << name;
    EXPECT_EQ(replay.played.column("hero.grounded"), replay.column("grounded")) << name;
  }
}

// Each passes an edge where a second face is met within a millimetre of the first.
TEST(Recordings, TheUnityMoverPrefersTheFaceThatMostOpposesItAsPhysXDoes) {
  const std::vector<std::string> names = recordings_in("physx_edges");
  ASSERT_EQ(names.size(), 3U);
  for (const std::string& name : names) {
    const Replay replay(name);
    EXPECT_LE(replay.deviation("hero.pos", ""), 0.001) << name;
    EXPECT_EQ(replay.played.column("hero.grounded"), replay.column("grounded")) << name;
  }
}

// With no downward speed on the ground, rounding decides single rows while the body runs.
TEST(Recordings, GroundedFlickersAsInPhysXWhenTheScriptDoesNotPressDown) {
  for (const std::string name : {"physx/blog_flat_run", "physx/blog_flat_run_144hz"}) {
    const Replay replay(name);
    const std::vector<double> ours = replay.played.column("hero.grounded");
    const std::vector<double> theirs = replay.column("grounded");
    const std::vector<Vec3> motion = vectors(replay.played, "hero.motion");
    std::size_t row = 0;
    for (; motion[row].x == 0 && motion[row].z == 0; ++row)
      EXPECT_EQ(ours[row], theirs[row]) << row;
    std::set<double> while_running;
    for (; row < ours.size(); ++row) {
      if (motion[row].x != 0) while_running.insert(ours[row]);
    }
    EXPECT_EQ(while_running.size(), 2U) << name;
  }
}

TEST(Recordings, TheGodotMoverStaysWithinAQuarterPixelOrACentimetreOfGodot) {
  const std::vector<std::string> names = recordings_in("godot");
  ASSERT_EQ(names.size(), 23U);
  for (const std::string& name : names) {
    const Replay replay(name);
    const double usual = replay.played.setup.model->length_unit == LengthUnit::px ? 0.25 : 0.01;
    // Godot itself does not repeat this one more closely when the start is nudged.
    EXPECT_LE(replay.deviation("hero.pos", ""), name == "godot/3d_steep_60" ? 0.05 : usual) << name;
    EXPECT_LE(replay.deviation("hero.vel", "v"), usual) << name;
    EXPECT_EQ(replay.played.column("hero.grounded"), replay.column("grounded")) << name;
  }
}

TEST(Recordings, TheExactGodotMoverStaysWithinATenthOfAPixelOfGodot) {
  for (const std::string& name : recordings_in("godot")) {
    if (!name.starts_with("godot/2d")) continue;
    const Replay replay(name, {{"actors.hero.mover.exact", true}});
    EXPECT_LE(replay.deviation("hero.pos", ""), 0.1) << name;
    EXPECT_EQ(replay.played.column("hero.grounded"), replay.column("grounded")) << name;
  }
}

TEST(Recordings, TheGodotMoverStaysWithinTwoCentimetresOfGodotOnMeshes) {
  const std::vector<std::string> names = recordings_in("godot_mesh");
  ASSERT_EQ(names.size(), 18U);
  for (const std::string& name : names)
    EXPECT_LE(Replay(name).deviation("hero.pos", ""), 0.02) << name;
}

TEST(Recordings, TheRigidMoverStaysWithinTwoMillimetresOfPhysX) {
  const std::vector<std::string> names = recordings_in("physx_rigid");
  ASSERT_EQ(names.size(), 9U);
  for (const std::string& name : names)
    EXPECT_LE(Replay(name).deviation("hero.pos", ""), 0.002) << name;
}

TEST(Recordings, TheRigidMoverStaysWithinTwoMillimetresOfBox2D) {
  const std::vector<std::string> names = recordings_in("box2d");
  ASSERT_EQ(names.size(), 28U);
  for (const std::string& name : names) {
    const Replay replay(name);
    EXPECT_LE(replay.deviation("hero.pos", ""), 0.002) << name;
    EXPECT_LE(replay.deviation("hero.vel", "v"), 0.002) << name;
  }
}

/// Replays a folder of the cases that `./dev fidelity` makes.
void expect_to_follow_godot(const std::string& folder, std::size_t count) {
  const std::vector<std::string> names = recordings_in(folder);
  ASSERT_EQ(names.size(), count);
  for (const std::string& name : names) {
    const Replay replay(name);
    const double usual = replay.played.setup.model->dims == 2 ? 0.25 : 0.01;
    EXPECT_LE(replay.deviation("hero.pos", ""), usual) << name;
    EXPECT_EQ(replay.played.column("hero.grounded"), replay.column("grounded")) << name;
  }
}

TEST(Recordings, TheGodotMoverFollowsGodotWithOtherUpDirections) {
  expect_to_follow_godot("godot_turned", 10);
}

TEST(Recordings, TheGodotMoverFollowsGodotOnJolt) { expect_to_follow_godot("jolt", 8); }

TEST(Recordings, TheCornerOfAOneWaySolidStopsARisingCapsuleAsInGodot) {
  expect_to_follow_godot("godot_corner", 1);
}

TEST(Recordings, ABoxSticksInAGapThatItFitsExactlyAsInGodot) {
  for (const char* name : {"godot_gap/walking_in", "godot_gap/starting_inside"}) {
    const Replay replay(name);
    EXPECT_LE(replay.deviation("hero.pos", ""), 0.25) << name;
    EXPECT_NEAR(replay.column("x").back(), replay.column("x")[45], 0.1) << name;
  }
}

}  // namespace
}  // namespace feelbench::test
