#include "feelbench/audit/audit.hpp"
#include "feelbench/export/export.hpp"
#include "feelbench/profile/profile.hpp"
#include "preset_support.hpp"
#include "reach/searches.hpp"

namespace feelbench::test {
namespace {

Spec unreal_template() { return Spec::load("scenarios/presets/unreal_template.json"); }

TEST(UnrealTemplate, ItsProfileFollowsFromItsSettings) {
  const Profile profile = take_profile(unreal_template(), {});

  EXPECT_NEAR(profile[Figure::top_speed], 500, 1e-3);
  EXPECT_NEAR(profile[Figure::time_to_top_speed], 500.0 / 2048, 1.0 / 60);
  EXPECT_NEAR(profile[Figure::jump_height], 700.0 * 700 / (2 * 980), 0.1);
  EXPECT_NEAR(profile[Figure::air_time], 2 * 700.0 / 980, 1.0 / 60);
  EXPECT_EQ(profile[Figure::air_jumps], 0);
  EXPECT_EQ(profile[Figure::coyote_time], 0);
  EXPECT_EQ(profile[Figure::jump_buffer], 0);
}

TEST(UnrealTemplate, TheAuditPassesItAndFindsAPressThatABufferWouldSave) {
  EXPECT_TRUE(audit(unreal_template()).findings.empty());

  const Override early = Override::parse(R"(hero.input=[{"at": 0.5, "jump": true},
      {"at": 1, "jump": false}, {"at": 1.88, "jump": true}, {"at": 2.2, "jump": false}])");
  const AuditReport report = audit(unreal_template().with({early}));
  ASSERT_EQ(report.findings.size(), 1U);
  EXPECT_EQ(name_of(report.findings[0].kind), "lost_input");
}

TEST(UnrealTemplate, ExportsEachPropertyOnceUnderItsOwnName) {
  const Json values = Json::parse(
      export_parameters(unreal_template(), "", {.format = "json", .scale = 0.01}).text, "");

  EXPECT_EQ(values.at("max_walk_speed").number(), 5);
  EXPECT_EQ(values.at("ground_friction").number(), 8);
  EXPECT_EQ(values.at("body_capsule_radius").number(), 0.42);
  EXPECT_EQ(values.find("mover_max_walk_speed"), nullptr);
}

TEST(UnrealTemplate, ReachFindsTheLedgeThatNeedsASecondJump) {
  // A jump rises 250 cm, and the capsule catches an edge that is less than its radius higher.
  const auto under = [](double ledge, int jumps) {
    return spec_of(fmt::format(R"({{"dims": 2, "unit": "cm", "clock": {{"hz": 30, "frames": 1}},
      "world": {{"solids": [{{"box": {{"min": [-200, -100], "max": [400, 0]}}}},
                            {{"box": {{"min": [-200, 0], "max": [-100, 2000]}}}},
                            {{"box": {{"min": [100, 0], "max": [400, {}]}}}}]}},
      "actors": {{"hero": {{"machine": "unreal_template", "mover": {{"jump_max_count": {}}}}}}}}})",
                               ledge, jumps));
  };
  const char* goal = "hero.pos.x > 150 and hero.grounded";

  EXPECT_TRUE(replays(search(under(250, 1), goal)));
  EXPECT_TRUE(is_exhausted(search(under(300, 1), goal)));
  EXPECT_TRUE(replays(search(under(480, 2), goal)));
}

}  // namespace
}  // namespace feelbench::test
