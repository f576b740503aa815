#include <algorithm>
#include <filesystem>

#include "searches.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

const Json& coarsely() {
  static const Json request = Json::object({{"hold", 8}});
  return request;
}

double corner(const Json& ledge, std::string_view which, std::size_t axis) {
  return ledge.at(which).items()[axis].number();
}

TEST(ReachGround, ListsEachLedgeFromEndToEnd) {
  const Json map = map_ground(gap_with(), nullptr, coarsely());
  EXPECT_TRUE(map.at("exhausted").flag());
  // The solids' tops, less the shelf. Feet get half a body past each end.
  const std::vector<Vec3> tops{{-10, 10, 0}, {-10, -6, 7}, {-4, -1, 3.7}, {15.2, 30, 0}};
  ASSERT_EQ(map.at("ground").items().size(), tops.size());
  for (const Vec3 top : tops) {
    EXPECT_EQ(
        std::ranges::count_if(map.at("ground").items(),
                              [&](const Json& ledge) {
                                return std::abs(corner(ledge, "min", 0) - (top.x - 0.4)) < 0.11 &&
                                       std::abs(corner(ledge, "max", 0) - (top.y + 0.4)) < 0.11 &&
                                       std::abs(corner(ledge, "max", 1) - top.z) < 0.11;
                              }),
        1)
        << top.x << " in " << map.dump();
  }
}

TEST(ReachGround, SaysWhatAChangeLosesAndGains) {
  // At 45 the jump is 4.28 m high, which clears the shelf at 4.2.
  const Spec lighter = gap_with({{"gravity", 45}});
  const Json gain = map_ground(gap_with(), &lighter, coarsely());
  EXPECT_TRUE(gain.at("lost").items().empty());
  ASSERT_EQ(gain.at("gained").items().size(), 1U);
  EXPECT_NEAR(corner(gain.at("gained").items()[0], "max", 1), 4.2, 0.01);

  // At 55 it is 3.47 m high and 5.1 m long: both steps and the far side go.
  const Spec heavier = gap_with({{"gravity", 55}});
  const Json loss = map_ground(gap_with(), &heavier, coarsely());
  EXPECT_EQ(loss.at("lost").items().size(), 3U);
  EXPECT_TRUE(loss.at("gained").items().empty());
}

TEST(ReachGround, IsTheSameOnAnyNumberOfThreads) {
  EXPECT_EQ(map_ground(gap_with(), nullptr, coarsely(), {1}),
            map_ground(gap_with(), nullptr, coarsely(), {3}));
}

TEST(ReachGround, IsTheFloorOfARoomSeenFromAbove) {
  const Spec spec = spec_of(R"({"dims": 2, "clock": {"seconds": 1},
    "world": {"grid": {"rows": ["########", "#...#..#", "#...#..#", "########"]}},
    "actors": {"hero": {"position": [2, 1.5], "machine": "top_down"}}})");
  const Json map = map_ground(spec, nullptr, coarsely());
  ASSERT_EQ(map.at("ground").items().size(), 1U);
  EXPECT_NEAR(corner(map.at("ground").items()[0], "min", 0), 1 + 0.375, 0.01);
  EXPECT_NEAR(corner(map.at("ground").items()[0], "max", 0), 4 - 0.375, 0.01);
}

TEST(ReachGround, OfAnLdtkLevelShrinksWithAWeakerJump) {
  constexpr const char* kLevel = "reference/levels/ldtk/Typical_2D_platformer_example.ldtk";
  REQUIRE_SHARED(kLevel);
  const Spec spec = spec_of(R"({"dims": 2, "unit": "px", "clock": {"seconds": 1},
    "actors": {"hero": {"position": "Player", "machine": "platformer"}}})")
                        .with({{"world.level", std::filesystem::absolute(shared(kLevel)).string()},
                               {"wall_jump_speed", 0},
                               {"climb_speed", 0}});
  const Spec weaker = spec.with({{"jump_height", 40}});
  const Json change =
      map_ground(spec, &weaker, Json::parse(R"({"inputs": ["move", "jump"]})", "request"));
  // The upper floor, at 176, is 48 px above the start.
  ASSERT_FALSE(change.at("lost").items().empty());
  EXPECT_NEAR(corner(change.at("lost").items()[0], "max", 1), 176, 0.1);
  EXPECT_EQ(change.at("after").at("ground").items().size(), 2U);
}

TEST(ReachRequirements, CatchABrokenLevelAndAShortcut) {
  const auto broken = [](double gravity) {
    return broken_requirements(gap_with({{"gravity", gravity}, Override::parse(R"(reach=[
      {"goal": "hero.grounded and hero.pos.x > 16", "hold": 8},
      {"goal": "hero.grounded and hero.pos.x > 20 and hero.pos.y > 4", "reachable": false, "hold": 8}])")}));
  };
  EXPECT_TRUE(broken(50).empty());
  EXPECT_TRUE(broken(55).at(0).ends_with("to be reachable"));
  EXPECT_TRUE(broken(45).at(0).ends_with("to be out of reach"));
}

TEST(ReachRequirements, AreNotMetByASearchThatRanOut) {
  const Spec spec = gap_with({Override::parse(
      R"(reach=[{"goal": "hero.pos.y > 50", "reachable": false, "budget": 100}])")});
  EXPECT_FALSE(broken_requirements(spec).empty());
}

}  // namespace
}  // namespace feelbench::test
