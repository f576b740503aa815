#include "feelbench/export/export.hpp"

#include "feelbench/export/parameter_uses.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench {
namespace {

Exported export_jumper(const ExportSettings& settings, const std::vector<Override>& changes = {}) {
  const Spec spec = test::spec_of(R"json({
    "dims": 2, "clock": {"frames": 1},
    "params": {"gravity": {"value": 50, "unit": "m/s^2"}, "jump_velocity": 20, "speed": 6,
               "cut": 0.5, "coyote_time": {"value": 0.1, "unit": "s"}, "fall_limit": 30},
    "actors": {"hero": {"params": {"speed": 7}, "machine": {"update": [
      "if pressed(jump): vel.y = jump_velocity", "if released(jump): vel.y *= cut",
      "vel.y = max(vel.y - gravity * dt, -fall_limit)", "vel.x = input.move.x * speed"]}}}})json");
  return export_parameters(spec.with(changes), "", settings);
}

::testing::AssertionResult has(const Exported& exported, std::string_view part) {
  return ::testing::AssertionResult(exported.text.find(part) != std::string::npos) << exported.text;
}

TEST(Export, ScalesLengthsAndNegatesWhatCarriesABodyUp) {
  const Exported exported = export_jumper({.format = "json", .scale = 32, .y = "down"});
  EXPECT_EQ(Json::parse(exported.text, "out"), Json::object({{"coyote_time", 0.1},
                                                             {"cut", 0.5},
                                                             {"fall_limit", 960},
                                                             {"gravity", 1600},
                                                             {"jump_velocity", -640},
                                                             {"speed", 224}}));
  EXPECT_EQ(exported.warnings,
            std::vector<std::string>{"not scaled, for want of a `unit` such as m/s: cut"});
}

TEST(Export, WritesEachLanguagesOwnConstants) {
  EXPECT_TRUE(has(export_jumper({"godot"}), "\nconst JUMP_VELOCITY = -20.0\n"));
  EXPECT_TRUE(has(export_jumper({"csharp"}), "    public const float JumpVelocity = 20.0f;\n"));
  EXPECT_TRUE(has(export_jumper({"cpp"}, {{"cut", 0.25}}), "\nconstexpr double kCut = 0.25;\n"));
}

TEST(Export, KeepsTheWordsOfACamelCaseNameApart) {
  const std::vector<Override> dash{{"params", Json::object({{"dashSpeed", 9}})}};
  EXPECT_TRUE(has(export_jumper({"godot"}, dash), "const DASH_SPEED = 9.0"));
  EXPECT_TRUE(has(export_jumper({"csharp"}, dash), "float DashSpeed = 9.0f"));
}

TEST(Export, RenamesWhatGodotHasANameFor) {
  const std::vector<Override> taken{{"params", Json::object({{"tau", 1}, {"aabb", 2}})}};
  const Exported exported = export_jumper({"godot"}, taken);
  EXPECT_TRUE(has(exported, "const TAU_VALUE = 1.0"));
  EXPECT_TRUE(has(exported, "const AABB_VALUE = 2.0"));
}

TEST(Export, NegatesTheNamedParametersInstead) {
  const Exported exported = export_jumper({.format = "godot", .negate = {"gravity"}});
  EXPECT_TRUE(has(exported, "GRAVITY = -50.0"));
  EXPECT_TRUE(has(exported, "JUMP_VELOCITY = 20.0"));
}

TEST(Export, KeepsADescriptionInsideItsComment) {
  const Exported exported =
      export_jumper({"cpp"}, {{"params.cut.description", "one\ntwo\u2028three \\"}});
  EXPECT_TRUE(has(exported, "// one two three \\.\nconstexpr double kCut"));
}

TEST(Export, RefusesWhatWouldNotCompile) {
  EXPECT_TRUE(test::fails_with([] { export_jumper({"lua"}); }, "choose a format"));
  EXPECT_TRUE(test::fails_with([] { export_jumper({"cpp", 1e300}); }, "too large"));
  EXPECT_TRUE(test::fails_with([] { export_jumper({.format = "cpp", .name = "a b"}); }, "class"));
  EXPECT_TRUE(
      test::fails_with([] { export_jumper({.format = "csharp", .name = "Speed"}); }, "is taken"));
}

TEST(Export, ReadsThePowerOfLengthFromAUnit) {
  for (const char* unit : {"m", "px/s", "m/s^2", "m/s\u00B2", "units/frame", "Pixels per second"})
    EXPECT_EQ(length_power(unit), 1) << unit;
  for (const char* unit : {"", "s", "ms", "1/s", "deg/s", "frames", "m/m"})
    EXPECT_EQ(length_power(unit), 0) << unit;
  EXPECT_EQ(length_power("deg/m"), -1);
  EXPECT_EQ(length_power("m^2/s"), 2);
}

}  // namespace
}  // namespace feelbench
