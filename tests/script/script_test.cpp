#include <cmath>

#include "feelbench/script/references.hpp"
#include "feelbench/script/scope.hpp"
#include "support/support.hpp"

namespace feelbench::script {
namespace {

/// Runs lines over the variables `a` = 2, `b` = 3, `out` and the 3-vector `v` = (1, 2, 2).
struct Bench {
  explicit Bench(const std::vector<std::string>& lines) {
    const ChannelUse var{.writable = true, .user = true};
    layout.number("me.a", 2, var);
    layout.number("me.b", 3, var);
    out = layout.number("me.out", 0, var);
    v = layout.vector("me.v", {1, 2, 2}, var);
    layout.initial()[kDtSlot] = 1.0 / 60;
    const Scope root(layout);
    Scope scope(root, "me");
    const std::vector<SourceText> twice{
        {"let step = 2", {}}, {"if out > 10: return", {}}, {"out += step", {}}};
    const std::vector<SourceText> forever{{"forever()", {}}};
    for (const auto& [name, body] : {std::pair{"twice", &twice}, std::pair{"forever", &forever}}) {
      scope.define_function(name, {{"routine()"}, [routine = body](Call& call) {
                                     call.expand(*routine);
                                     return Value::none();
                                   }});
    }
    scope.define_function(
        {"push(by: vector, target?: state) -> {hit, normal: vector}", "a world", "v"},
        [](Call& call) { return call.result(); });
    std::vector<SourceText> texts;
    texts.reserve(lines.size());
    for (const std::string& line : lines) {
      texts.push_back({line, Place::in("test.json", static_cast<int>(texts.size()) + 1, 10)});
    }
    program = compile_script(texts, scope);
    state = layout.initial();
    program.run(state);
  }

  Layout layout;
  Program program;
  State state;
  Slot out;
  VecSlot v;
};

double out_of(const std::vector<std::string>& lines) {
  const Bench bench(lines);
  return bench.state[bench.out];
}
double value_of(const std::string& expression) { return out_of({"out = " + expression}); }

Vec3 vector_of(const std::string& expression) {
  const Bench bench({"v = " + expression});
  return bench.state.get(bench.v);
}

::testing::AssertionResult refuses(const std::vector<std::string>& lines, std::string_view part) {
  return test::fails_with([&] { out_of(lines); }, part);
}

TEST(Script, OperatorsArePythons) {
  const std::vector<std::pair<std::string, double>> cases{
      {"a + b * 4", 14},     {"a - b * 4", -10},
      {"-a ** 2", -4},       {"a ** b ** 2", 512},
      {"a ** -1", 0.5},      {"-7 // a", -4},
      {"-7 % b", 2},         {"7 % -b", -2},
      {"b / a", 1.5},        {"1 < a < b", 1},
      {"1 < b < a", 0},      {"b > a >= 2", 1},
      {"a and b", 3},        {"out or b", 3},
      {"a or b", 2},         {"not a == b", 1},
      {"true + False", 1},   {"a if b < a else b", 3},
      {"1e-3 * 1000", 1},    {"v == vec(1, 2, 2)", 1},
      {"v != [1, 2, 3]", 1}, {"1 if out else 2 if a else 3", 2},
      {"(v * a).y", 4}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
}

TEST(Script, ConditionsFollowTheirTruthTables) {
  // Variables and constants take different paths through the compiler.
  const std::vector<std::pair<std::string, bool>> terms{
      {"a", true}, {"out", false}, {"1", true}, {"0", false}, {"a < b", true}, {"b <= a", false}};
  for (const auto& [p, x] : terms) {
    for (const auto& [q, y] : terms) {
      for (const auto& [r, z] : terms) {
        const auto check = [&, p = p, q = q, r = r](const char* form, bool expected) {
          const std::string text = fmt::format(fmt::runtime(form), p, q, r);
          EXPECT_EQ(out_of({"if " + text + ": out = 1", "else: out = 2"}), expected ? 1 : 2)
              << text;
          EXPECT_EQ(value_of(text) != 0, expected) << text;
        };
        check("{} and {} or {}", (x && y) || z);
        check("{} and not ({} or {})", x && !(y || z));
        check("not ({} or {} and {})", !(x || (y && z)));
      }
    }
  }
}

TEST(Script, ShortCircuitsGuardADivision) {
  EXPECT_EQ(value_of("1 / out if out > 0 else 7"), 7);
  EXPECT_EQ(value_of("out and 1 / out"), 0);
}

TEST(Script, MathsFunctionsKeepTheirStatedEdgeCases) {
  const std::vector<std::pair<std::string, double>> cases{{"sign(out)", 0},
                                                          {"round(2.5)", 2},
                                                          {"round(b + 0.5)", 4},
                                                          {"lerp(a, b, 3)", 5},
                                                          {"length(v)", 3},
                                                          {"length(normalize(v * 0))", 0},
                                                          {"sin(30)", 0.5},
                                                          {"cos(90)", 0},
                                                          {"atan2(-a, -a)", -135},
                                                          {"angle(vec(0, 5, 1))", 90},
                                                          {"angle(vec(-1, 0))", 180},
                                                          {"min(b, a, 7)", 2},
                                                          {"clamp(b, 0, a)", 2},
                                                          {"move_toward(a, b, 5)", 3},
                                                          {"rotate_toward(170, -170, 15)", -175},
                                                          {"dot(v, v)", 9},
                                                          {"cross([1, 0], [0, a])", 2},
                                                          {"distance(v, v * 2)", 3},
                                                          {"length(clamp_length(v, 1.5))", 1.5},
                                                          {"length(clamp_length(v, 9))", 3},
                                                          {"near(a, b, 1)", 1}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(value_of(text), expected) << text;
  EXPECT_EQ(vector_of("rotate(v, 90)"), (Vec3{-2, 2, 1}));
  EXPECT_EQ(vector_of("cross([1, 0, 0], [0, a, 0])"), (Vec3{0, 0, 2}));
  EXPECT_EQ(vector_of("move_toward(v, v * 3, 3)"), (Vec3{2, 4, 4}));
  EXPECT_EQ(vector_of("direction(90) + ground([a, b]) + horizontal(v)"), (Vec3{3, 0, 6}));
  EXPECT_EQ(vector_of("horizontal(v) + vertical(v) - v"), Vec3{});
}

TEST(Script, SmoothDampKeepsItsVelocityInAVariable) {
  // Unity's first 60 Hz step towards 10 with a smooth time of 0.3.
  const double u = 2 / 0.3 / 60;
  const double decay = 1 / (1 + u + 0.48 * u * u + 0.235 * u * u * u);
  EXPECT_NEAR(value_of("smooth_damp(0, 10, 0.3)"), 10 - 10 * (1 + u) * decay, 1e-12);
  EXPECT_NEAR(out_of({"a = smooth_damp(0, 10, out, 0.3)"}), 10 * u * 2 / 0.3 * decay, 1e-12);
  EXPECT_GT(value_of("smooth_damp_angle(170, -170, 0.3)"), 170);
}

TEST(Script, AssigningAVectorReadsEveryPartFirst) {
  EXPECT_EQ(vector_of("vec(a * v.y, v.x, v.x + 1)"), (Vec3{4, 1, 2}));
}

TEST(Script, BranchesNestByIndentationOrOnOneLine) {
  EXPECT_EQ(out_of({"if a > 5:", "  out = 1", "elif a > 1:", "  if b > 5: out = 2",
                    "  else:", "    out = 3; out *= 2  # six", "else: out = 4", "out += 100"}),
            106);
  EXPECT_EQ(out_of({"if a > 5: out = 1; out += 1"}), 0);
  EXPECT_EQ(out_of({"if a > 5: out = 1; elif a > 4: out = 2; else: out = 3"}), 3);
}

TEST(Script, ALocalIsACopy) {
  EXPECT_EQ(out_of({"let c = a", "a = 9", "c += 1", "out = c * a"}), 27);
}

TEST(Script, RoutinesHaveTheirOwnLocalsAndReturn) {
  EXPECT_EQ(out_of({"let step = 9", "twice()", "out += step", "twice()", "out += 100"}), 111);
  EXPECT_TRUE(refuses({"forever()"}, "may not call itself"));
}

TEST(Script, AConstantConditionCompilesOnlyItsLiveBranch) {
  EXPECT_EQ(out_of({"if 2 == 3: out = v.w", "else: out = 1"}), 1);
}

TEST(Script, ErrorsGiveThePlaceAndTheCause) {
  EXPECT_TRUE(refuses({"out = 1", "out = a + outt"},
                      "test.json:2:20: unknown name 'outt'; did you mean 'out'?"));
  EXPECT_TRUE(refuses({"out = lenght(v)"}, "did you mean 'length'?"));
  EXPECT_TRUE(refuses({"out = v"}, "expected a number, but this is a 3-vector"));
  EXPECT_TRUE(refuses({"v = v + 1"}, "cannot be added"));
  EXPECT_TRUE(refuses({"out = (a"}, "expected ')'"));
  EXPECT_TRUE(refuses({"if a && b: out = 1"}, "write 'and'"));
  EXPECT_TRUE(refuses({"dt = 1"}, "cannot be assigned"));
  EXPECT_TRUE(refuses({"let c = 1", "let c = 2"}, "already the name"));
  EXPECT_TRUE(refuses({"out = 1", "  out = 2"}, "indentation"));
  EXPECT_TRUE(refuses({"else: out = 1"}, "no 'if'"));
  EXPECT_TRUE(refuses({"if a:", "  let c = 1", "out = c"}, "unknown name 'c'"));
  EXPECT_TRUE(refuses({"a = 1", "a = b / out"}, "test.json:2:10: a number stopped being finite"));
}

TEST(Script, CallsAreCheckedAgainstTheirSignatures) {
  EXPECT_TRUE(refuses({"push()"}, "too few arguments for push(by) or push(by, target)"));
  EXPECT_TRUE(refuses({"twice(1)"}, "too many arguments for twice()"));
  EXPECT_TRUE(refuses({"push([1, 2])"}, "1:15: expected a 3-vector, but this is a 2-vector"));
  EXPECT_TRUE(refuses({"push(v, 1 + 1)"}, "expected a name"));
  EXPECT_TRUE(refuses({"out = push(v)"}, "name one, such as .hit"));
  EXPECT_TRUE(refuses({"out = push(v).normal"}, "expected a number"));
  EXPECT_TRUE(refuses({"out = smooth_damp(0, 1, v, 1)"}, "the velocity must be a number"));
  EXPECT_TRUE(refuses({"out = cross(a, b)"}, "expected a vector"));
}

TEST(Script, ReferencesTellKindPlaceAndAccess) {
  const Bench bench({"let c = v.y", "if c: push(v, 'on guard'); twice()", "if 0: b = 1"});
  std::vector<std::string> found;
  for_each_reference(bench.program.source->statements, [&](const Reference& reference) {
    found.push_back(fmt::format("{} {}{}@{}{}", reference.kind, reference.node.text,
                                reference.node.assigned ? "=" : "", reference.node.offset,
                                reference.implied ? " implied" : ""));
  });
  const std::vector<std::string> expected{"local c=@4",
                                          "value v.y@8",
                                          "local c@3",
                                          "function push@6",
                                          "value v@11",
                                          "state on guard@14",
                                          "value me.a@6 implied",
                                          "value world@6 implied",
                                          "value me.v=@6 implied",
                                          "function twice@27",
                                          "local step=@4",
                                          "value out@3",
                                          "value out=@0",
                                          "local step@7"};
  EXPECT_EQ(found, expected);
  EXPECT_EQ(bench.program.source->pruned_names, std::vector<std::string>{"b"});
}

TEST(Script, DeepExpressionsAreRefused) {
  for (const std::string piece : {"(", "-", "not ", "1 + ", "2 ** ", "1 if a else "}) {
    std::string line = "out = ";
    for (int i = 0; i < 100'000; ++i) line += piece;
    EXPECT_TRUE(refuses({line + "1"}, "limit of 200")) << piece;
  }
}

}  // namespace
}  // namespace feelbench::script
