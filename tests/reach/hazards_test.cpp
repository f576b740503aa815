#include <string>

#include "searches.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

constexpr std::string_view kFarSide = "hero.grounded and hero.pos.x > 9.5";
constexpr std::string_view kCoarsely = R"({"hold": 8})";

/// A floor with something on it from x = 2 on. The jump is 4.8 m long, and the body 0.8 m wide.
Spec floor_with(std::string_view kind, std::string_view labels, double width) {
  const std::string thing =
      fmt::format(R"({{"box": {{"min": [2, -1], "max": [{}, 0.01]}}, {}}})", 2 + width, labels);
  const std::string floor = R"({"box": {"min": [-1, -1], "max": [11, 0]}})";
  return jumper_in(kind == "solid"
                       ? fmt::format(R"({{"solids": [{}, {}]}})", floor, thing)
                       : fmt::format(R"({{"solids": [{}], "triggers": [{}]}})", floor, thing));
}

TEST(ReachHazards, EndARouteHoweverTheyAreNamed) {
  for (const auto& [kind, labels] : {std::pair("trigger", R"("name": "spikes")"),
                                     {"trigger", R"("name": "Lava pit")"},
                                     {"trigger", R"("name": "moat", "tags": ["hazard"])"},
                                     {"solid", R"("tags": ["thorns"])"},
                                     {"solid", R"("name": "lava")"}}) {
    const ReachAnswer answer = search(floor_with(kind, labels, 6), kFarSide, kCoarsely);
    EXPECT_TRUE(is_exhausted(answer)) << labels;
    EXPECT_EQ(answer.report.at("avoided").items().size(), 1U) << labels;
  }
  for (const char* labels :
       {R"("name": "lava_exit")", R"("name": "pit")", R"("name": "no_damage")"})
    EXPECT_TRUE(replays(search(floor_with("trigger", labels, 6), kFarSide, kCoarsely))) << labels;
}

TEST(ReachHazards, AreJumpedByTheSolution) {
  ReachAnswer answer = search(floor_with("trigger", R"("name": "lava")", 3.7), kFarSide, kCoarsely);
  ASSERT_TRUE(replays(answer));
  answer.solution["expect"] = Json::list({"count(hero.overlaps(lava)) == 0"});
  EXPECT_TRUE(replays(answer));
}

TEST(ReachHazards, CanBeAddedToReplacedAndSought) {
  const Spec narrow = floor_with("trigger", R"("name": "lava")", 2);
  const ReachAnswer low = search(narrow, kFarSide, R"({"hold": 8, "avoid": "hero.pos.y > 1"})");
  EXPECT_TRUE(is_exhausted(low));
  EXPECT_EQ(describe_reach(low.report).back(), "Routes avoided: lava; hero.pos.y > 1.");
  EXPECT_TRUE(
      replays(search(narrow, kFarSide, R"({"avoid": ["hero.pos.y > 1"], "hazards": false})")));
  EXPECT_TRUE(replays(search(narrow, "hero.overlaps(lava)")));
  EXPECT_TRUE(
      is_exhausted(search(narrow, "hero.grounded and near(hero.pos.x, 3, 0.5)", kCoarsely)));
  EXPECT_THROW(search(narrow, kFarSide, R"({"avoid": "hero.pos.x < 1"})"), Error);
}

TEST(ReachHazards, CutOffTheFarSideOfAShorterJump) {
  const Spec spec = floor_with("trigger", R"("name": "spikes")", 3);
  const Spec slower = spec.with({{"speed", 4}});
  const Json change = map_ground(spec, &slower, Json::parse(kCoarsely, "request"));
  ASSERT_EQ(change.at("lost").items().size(), 1U);
  EXPECT_NEAR(change.at("lost").items()[0].at("min").items()[0].number(), 5.4, 0.11);
  EXPECT_EQ(change.at("avoided"), Json::list({"spikes"}));
}

}  // namespace
}  // namespace feelbench::test
