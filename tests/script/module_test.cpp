#include "feelbench/kernel/model.hpp"
#include "support/played.hpp"
#include "support/support.hpp"

namespace feelbench::test {
namespace {

using ScriptLines = std::vector<std::string>;

Json lines_as_json(const ScriptLines& lines) {
  Json list = Json::list();
  for (const std::string& line : lines) list.push(line);
  return list;
}

/// The variable `out` in each row, at 10 Hz.
std::vector<double> outs_of(const ScriptLines& script, const ScriptLines& update, int frames = 1) {
  Json scenario = Json::parse(R"({"clock": {"hz": 10}, "actors": {"hero": {}}})", "test");
  scenario["clock"]["frames"] = frames;
  Json& hero = scenario["actors"]["hero"];
  hero["script"] = lines_as_json(script);
  hero["script"].push("var out = 0");
  hero["machine"]["update"] = lines_as_json(update);
  return play(scenario.dump()).column("hero.out");
}

double last_out(const ScriptLines& script, const ScriptLines& update) {
  return outs_of(script, update).back();
}

::testing::AssertionResult is_refused(const ScriptLines& script, const ScriptLines& update,
                                      std::string_view part) {
  return fails_with([&] { outs_of(script, update); }, part);
}

TEST(Module, FunctionsTakeArgumentsAndGiveResults) {
  EXPECT_EQ(last_out({"def twice(x) -> number:", "  return 2 * x"}, {"out = twice(3) + twice(4)"}),
            14);
  EXPECT_EQ(last_out({"def flip(v: vec2) -> vec2:", "  return vec(v.y, v.x)"},
                     {"out = flip(vec(1, 2)).x"}),
            2);
  EXPECT_EQ(last_out({"def fib(n: int) -> number:", "  if n < 2: return n",
                      "  return fib(n - 1) + fib(n - 2)"},
                     {"out = fib(10.5)"}),
            55);
}

TEST(Module, LoopsCountBreakAndContinue) {
  EXPECT_EQ(last_out({}, {"for i in range(5): out += i"}), 10);
  EXPECT_EQ(last_out({}, {"for i in range(5, 12):", "  if i == 7: continue", "  if i == 9: break",
                          "  out += i"}),
            19);
  EXPECT_EQ(last_out({}, {"out = 1", "while out < 100: out *= 3"}), 243);
}

TEST(Module, EnumsMatchArraysAndWholeNumbers) {
  const ScriptLines script{"enum Mode: walk, dash = 4, stun", "var mode = Mode.stun",
                           "var recent[3] = 1, 2", "var count: int = 7"};
  EXPECT_EQ(last_out(script, {"match mode:", "  Mode.walk: out = 1",
                              "  Mode.dash, Mode.stun: out = mode", "  _: out = 3"}),
            5);
  EXPECT_EQ(last_out(script, {"recent[0] += 4", "for i in range(3): out += recent[i]"}), 9);
  EXPECT_EQ(last_out(script, {"count = count / 2", "out = count * 10 + div(-7, 2)"}), 27);
}

TEST(Module, TimersCountDownAndFunctionsWait) {
  EXPECT_EQ(outs_of({"var left: timer = 0.3"}, {"out = left > 0"}, 4),
            (std::vector<double>{0, 1, 1, 0, 0}));
  const ScriptLines script{
      "def dash():", "  out = 1", "  wait 0.2", "  out = 2", "  wait until frame >= 5",
      "  out = 3"};
  EXPECT_EQ(outs_of(script, {"resume()", "if frame == 1: dash()"}, 6),
            (std::vector<double>{0, 1, 1, 2, 2, 3, 3}));
}

TEST(Module, EngineNumbersHaveRadiansAndVectorsOf32Bits) {
  const ScriptLines script{"use engine_numbers", "def part(x) -> number:", "  return vec(x, 0).x",
                           "def sine(x) -> number:", "  return sin(x)"};
  EXPECT_EQ(last_out(script, {"out = part(0.1)"}), static_cast<double>(0.1F));
  EXPECT_NEAR(last_out(script, {"out = sine(1)"}), 0.8414709848, 1e-9);
}

TEST(Module, NothingRunsWithoutEndOrOutOfBounds) {
  EXPECT_TRUE(is_refused({}, {"while true: out = 1"}, "loop"));
  EXPECT_TRUE(is_refused({"def again():", "  again()"}, {"again()"}, "64"));
  EXPECT_TRUE(is_refused({"var a[3] = 0"}, {"out = a[frame + 2]"}, "no item 3"));
  EXPECT_TRUE(is_refused({"var a[5000] = 0"}, {"out = 1"}, "from 1 to 1024"));
  EXPECT_TRUE(is_refused({}, {"wait 1"}, "can wait"));
  EXPECT_TRUE(is_refused({"var a = 0", "const a = 1"}, {"out = 1"}, "declared already"));
}

TEST(Module, AnInputThatOnlyAFunctionReadsIsInUse) {
  const Played played = play(R"json({"clock": {"frames": 1}, "actors": {"hero": {
    "input": [{"frame": 0, "run": 1}], "script": ["def go():", "  vel.x = input.run"],
    "machine": {"update": ["go()"]}}}})json");
  EXPECT_TRUE(played.setup.model->warnings.empty());
}

TEST(Module, AFileNamesItsOwnLine) {
  const TempFolder folder;
  folder.write("hero.feel", "# Speeds.\ndef fast() -> number:\n  return sped\n");
  const std::string path = folder.write(
      "a.json", R"({"clock": {"frames": 1}, "actors": {"hero": {"script": "hero.feel"}}})");
  EXPECT_TRUE(fails_with([&] { static_cast<void>(Spec::load(path).bind()); }, "hero.feel:3"));
}

}  // namespace
}  // namespace feelbench::test
