#include "feelbench/export/export.hpp"

#include <map>

#include "feelbench/export/units.hpp"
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
  EXPECT_TRUE(exported.warnings.empty());
}

TEST(Export, GivesGodotItsUpDirectionAndSaysThatJoltIsNeeded) {
  const auto exported = [](int dims, std::string_view mover) {
    const Spec spec = test::spec_of(fmt::format(
        R"({{"dims": {}, "clock": {{"frames": 1}}, "actors": {{"hero": {{"mover": {{"model": "godot", {}}}}}}}}})",
        dims, mover));
    return export_parameters(spec, "", {.format = "godot", .scale = 32});
  };
  const Exported flat = exported(2, R"("up_direction": [0, -1])");
  EXPECT_TRUE(has(flat, "MOVER_UP_DIRECTION_Y = 1.0"));
  EXPECT_FALSE(has(flat, "Jolt"));
  EXPECT_TRUE(has(exported(3, R"("physics_engine": "jolt", "max_slides": 4)"), "Jolt Physics"));
}

/// A 2D hero with these parameters and lines, exported with y down at 16 to the metre.
Json export_lines(std::string_view params, std::string_view lines,
                  std::vector<std::string> negate = {}) {
  const Spec spec = test::spec_of(fmt::format(
      R"({{"dims": 2, "clock": {{"frames": 1}}, "params": {{{}}}, "actors": {{"hero": {{
         "vars": {{"power": 1, "kept": 0}}, "machine": {{"routines": {{"hop": ["vel.y = kept"]}},
         "update": [{}]}}}}}}}})",
      params, lines));
  const ExportSettings settings{
      .format = "json", .scale = 16, .y = "down", .negate = std::move(negate)};
  return Json::parse(export_parameters(spec, "", settings).text, "out");
}

TEST(Export, FollowsAValueToTheBody) {
  const std::vector<std::pair<std::string_view, double>> cases{
      {R"x("vel.y = v * power")x", -160},
      {R"x("let w = v", "vel.y = w")x", -160},
      {R"x("let w = -v", "vel.y -= w * dt")x", -160},
      {R"x("kept = v", "hop()")x", -160},
      {R"x("vel += up * v")x", -160},
      {R"x("let w = vec(1, v)", "vel = w")x", -160},
      {R"x("vel.y = lerp(vel.y, v, 0.5)")x", -160},
      {R"x("power = min(power + dt, 2)", "vel.y = v * power")x", -160},
      {R"x("if vel.y > v: vel.y *= 0.5")x", -160},
      {R"x("if vel.y < -v: vel.y *= 0.5")x", 160},
      {R"x("if abs(vel.y) < v: vel.y *= 0.5")x", 160},
      {R"x("let w = v", "vel.y = -w")x", 160},
      {R"x("vel.y = move_toward(vel.y, 0, v * dt)")x", 160},
      {R"x("vel.y = input.move.y * v")x", 160},
      {R"x("vel = normalize(input.move) * v")x", 160},
      {R"x("vel.y = v if input.jump else -v")x", 160},
      {R"x("power = -power", "vel.y -= v * power * dt")x", 160},
      {R"x("if test_move(vec(v, 0)): vel.x = 0")x", 160},
      {R"x("vel.y = -vel.y * v")x", 10},
      {R"x("vel.x -= v * vel.x * vel.x * dt")x", 0.625},
      {R"x("if since(grounded) < v: vel.x = 0")x", 10}};
  for (const auto& [lines, expected] : cases)
    EXPECT_EQ(export_lines(R"("v": 10)", lines).at("v").number(), expected) << lines;
}

TEST(Export, FollowsAValueThroughAForceOrAnImpulse) {
  const Spec spec = test::spec_of(R"json({
    "dims": 2, "clock": {"frames": 1},
    "params": {"speed": 7, "gain": 12, "jump": 9, "slam": 40, "lift": 3, "pull": 20},
    "actors": {"hero": {"mover": {"model": "rigid", "mass": 2, "gravity": "pull"},
      "machine": {"update": [
        "add_force(vec((input.move.x * speed - vel.x) * gain, 0))",
        "if pressed(jump): add_impulse(up * jump)",
        "if input.dive: add_force(vec(0, -slam))",
        "if input.glide: add_force(up * lift * mover.mass)"]}}}})json");
  const Exported exported =
      export_parameters(spec, "", {.format = "json", .scale = 16, .y = "down"});
  const Json values = Json::parse(exported.text, "out");
  for (const auto& [name, expected] : {std::pair{"speed", 112},
                                       {"gain", 12},
                                       {"jump", -144},
                                       {"slam", 640},
                                       {"lift", -48},
                                       {"pull", 320},
                                       {"mover_mass", 2}})
    EXPECT_EQ(values.at(name).number(), expected) << name;
  EXPECT_TRUE(exported.warnings.empty());
}

TEST(Export, ScalesThroughFormulasAndConversions) {
  const Json jump = export_lines(R"x("h": 2, "t": 0.5, "g": "2 * h / t ** 2", "v": "2 * h / t")x",
                                 R"("vel.y -= g * dt", "if input.jump: vel.y = v")");
  for (const auto& [name, expected] : {std::pair{"h", 32.0}, {"t", 0.5}, {"g", 256}, {"v", -128}})
    EXPECT_EQ(jump.at(name).number(), expected) << name;
  const Json tiles = export_lines(
      R"("run": {"value": 6, "unit": "tiles/s"}, "tile": {"value": 2, "unit": "m"},
         "dash": {"value": 6, "unit": "tiles/s"}, "odd": {"value": 3, "unit": "furlongs/s"})",
      R"("vel.x = run * tile + odd")");
  for (const auto& [name, expected] :
       {std::pair{"run", 6}, {"tile", 32}, {"dash", 96}, {"odd", 48}})
    EXPECT_EQ(tiles.at(name).number(), expected) << name;
}

TEST(Export, AsksForWhatCannotBeFollowed) {
  constexpr std::string_view kFlips = R"("power = -power", "vel.y = v * power")";
  EXPECT_TRUE(
      test::fails_with([&] { export_lines(R"("v": 10)", kFlips); }, "point up: v. Name all"));
  EXPECT_EQ(export_lines(R"("v": 10)", kFlips, {"v"}).at("v").number(), -160);
  EXPECT_TRUE(test::fails_with([] { export_lines(R"("a": 2, "b": 3)", R"("vel.x = a * b")"); },
                               "which of these are lengths: a, b"));
}

TEST(Export, WritesTheSettingsOfTheGameAndWhateverWasSet) {
  const Spec spec = test::spec_of(R"json({
    "dims": 2, "clock": {"frames": 1}, "params": {"lead": 2, "mover_skin_width": 7},
    "actors": {"hero": {"position": [1, 2], "mover": {"model": "unity", "skin_width": 0.25},
                        "body": {"box": [1, 2]}}},
    "links": {"net": {"latency": 0.05, "loss": 0.5}},
    "replicas": {"ghost": {"of": "hero", "link": "net", "smoothing": {"model": "buffered", "delay": 0.2}}},
    "cameras": {"main": {"follow": "hero", "target_offset": [0, "lead"],
                         "bounds": {"min": [-50, -10], "max": [50, 30]},
                         "smoothing": {"model": "cinemachine", "damping": 1}}}})json");
  const Spec tuned = spec.with({{"main.smoothing.damping", 0.46}, {"links.net.latency", 0.1}});
  const Exported exported =
      export_parameters(tuned, "", {.format = "json", .scale = 16, .y = "down"});
  const Json values = Json::parse(exported.text, "out");
  const std::map<std::string, double> expected{{"lead", -32},
                                               {"mover_skin_width", 7},
                                               {"mover_skin_width_value", 4},
                                               {"body_box_x", 16},
                                               {"body_box_y", 32},
                                               {"link_net_latency", 0.1},
                                               {"replica_ghost_smoothing_delay", 0.2},
                                               {"camera_main_smoothing_damping", 0.46},
                                               {"camera_main_target_offset_x", 0},
                                               {"camera_main_target_offset_y", -32},
                                               {"camera_main_bounds_min_x", -800},
                                               {"camera_main_bounds_min_y", -480},
                                               {"camera_main_bounds_max_x", 800},
                                               {"camera_main_bounds_max_y", 160}};
  std::map<std::string, double> found;
  for (const Json::Member& member : values.members()) found[member.key] = member.value.number();
  EXPECT_EQ(found, expected);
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
}

TEST(Export, RenamesWhatCSharpOrCppHasANameFor) {
  EXPECT_TRUE(has(export_jumper({.format = "csharp", .name = "Speed"}), "float SpeedValue = 7.0f"));
  EXPECT_TRUE(has(export_jumper({.format = "csharp", .name = "Input"}), "class InputValues\n"));
  const Exported exported = export_jumper({.format = "cpp", .name = "class"});
  EXPECT_TRUE(has(exported, "namespace classValues {"));
  EXPECT_EQ(exported.warnings.size(), 1);
}

TEST(Export, ReadsThePowerOfLengthFromAUnit) {
  for (const char* unit : {"m", "px/s", "m/s^2", "m/s\u00B2", "units/frame", "Pixels per second",
                           "tiles/s", "u/s", "m/s2", "m s-1", "km/h"})
    EXPECT_EQ(length_power(unit), 1) << unit;
  for (const char* unit : {"s", "ms", "1/s", "deg/s", "frames", "m/m"})
    EXPECT_EQ(length_power(unit), 0) << unit;
  EXPECT_EQ(length_power(""), std::nullopt);
  EXPECT_EQ(length_power("furlongs/s"), std::nullopt);
  EXPECT_EQ(length_power("deg/m"), -1);
  EXPECT_EQ(length_power("m^2/s"), 2);
}

}  // namespace
}  // namespace feelbench
