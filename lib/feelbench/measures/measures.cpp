#include "feelbench/measures/measures.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench {
namespace {

constexpr int kMostPasses = 8;

struct RunFunction {
  Aggregate::Kind kind;
  std::string_view usage;
  int least;
  int most;
};

constexpr std::array<RunFunction, 11> kRunFunctions{{
    {Aggregate::Kind::highest, "highest(x, condition)", 1, 2},
    {Aggregate::Kind::lowest, "lowest(x, condition)", 1, 2},
    {Aggregate::Kind::mean, "mean(x, condition)", 1, 2},
    {Aggregate::Kind::rms, "rms(x, condition)", 1, 2},
    {Aggregate::Kind::percentile, "percentile(x, percent, condition)", 2, 3},
    {Aggregate::Kind::final, "final(x)", 1, 1},
    {Aggregate::Kind::at, "at(seconds, x)", 2, 2},
    {Aggregate::Kind::first, "first(condition)", 1, 1},
    {Aggregate::Kind::last, "last(condition)", 1, 1},
    {Aggregate::Kind::duration, "duration(condition)", 1, 1},
    {Aggregate::Kind::count, "count(condition)", 1, 1},
}};

/// The call that begins at `offset`, as it was written.
std::string call_text(const std::string& line, int offset) {
  const auto begin = static_cast<std::size_t>(offset);
  std::size_t end = line.find('(', begin);
  for (int open = 0;
       end < line.size() && (open += int{line[end] == '('} - int{line[end] == ')'}) > 0;)
    ++end;
  return line.substr(begin, end - begin + 1);
}

class MeasureCompiler {
 public:
  MeasureCompiler(Measures& measures, Builder& builder)
      : out_(measures),
        builder_(builder),
        layout_(builder.layout()),
        scope_(builder.globals(), ""),
        stages_(measures.measures.size(), Stage::waiting) {
    for (const RunFunction& function : kRunFunctions) {
      scope_.define_function(
          std::string(function.usage.substr(0, function.usage.find('('))),
          [this, &function](script::Call& call) { return aggregate(function, call); });
    }
    scope_.set_resolver([this](const SourceText& name) { return resolve(name); });
    for (std::size_t i = 0; i < out_.measures.size(); ++i) {
      Measures::Formula& measure = out_.measures[i];
      const Parameter* twin = builder.model().find_parameter(measure.name.text);
      if (twin != nullptr && twin->lent_to.empty()) {
        fail(measure.name.place, "'{}' is both a measure and a parameter", measure.name.text);
      }
      measure.result = layout_.scratch();
      users_[measure.name.text] = i;
      // The resolver answers for these; defining them lets errors suggest them.
      scope_.define(measure.name.text, {});
    }
    for (const MeterSpec& meter : builder.model().meters) {
      for (const MeasureName& name : meter.measures) add_built_in(name);
    }
    for (Window& window : out_.windows) {
      window.link(builder);
      for (const MeasureName& name : window.measure_names()) {
        window.results.push_back(add_built_in(name));
        of_windows_.insert(name.name);
      }
    }
  }

  void compile_all() {
    for (Window& window : out_.windows) compile_goal(window);
    for (std::size_t i = 0; i < out_.measures.size(); ++i) compile_measure(i);
    for (Measures::Formula& expectation : out_.expectations) {
      expectation.result = layout_.scratch();
      compile(expectation);
    }
  }

 private:
  enum class Stage : std::uint8_t { waiting, compiling, done };

  /// What the expression being compiled is evaluated on, and what it has used so far.
  struct Context {
    bool on_rows = false;
    int pass = 0;
    std::vector<Measures::Part> parts{};
  };

  Slot add_built_in(const MeasureName& name) {
    const Slot slot = built_in_[name.name] = layout_.scratch();
    out_.built_in.push_back({name.name, name.unit, slot, users_.contains(name.name)});
    scope_.define(name.name, {});
    return slot;
  }

  /// Whether it reads a channel outside every function over the run.
  [[nodiscard]] bool reads_rows(const script::Syntax& syntax) const {
    const std::string& text = syntax.text;
    if (syntax.kind == script::Syntax::Kind::name) {
      return !users_.contains(text) && !built_in_.contains(text) && text != "dt" &&
             builder_.model().find_parameter(text) == nullptr &&
             text.find(".params.") == std::string::npos;
    }
    const auto is_called = [&](const RunFunction& function) {
      return function.usage.starts_with(text + "(");
    };
    if (syntax.kind == script::Syntax::Kind::call &&
        std::any_of(kRunFunctions.begin(), kRunFunctions.end(), is_called))
      return false;
    return std::any_of(syntax.children.begin(), syntax.children.end(),
                       [&](const script::Syntax& child) { return reads_rows(child); });
  }

  /// A goal that is a condition on rows succeeds if it ever holds.
  void compile_goal(Window& window) {
    script::Syntax goal = script::parse_expression(window.goal_text);
    if (reads_rows(goal))
      goal = {.kind = script::Syntax::Kind::call, .text = "count", .children = {goal}};
    in_goal_ = true;
    within(false, [&] {
      script::Compiler compiler(scope_);
      compiler.code.begin_line(window.goal_text);
      window.goal.result = layout_.scratch();
      compiler.code.store(window.goal.result, compiler.number(goal), false);
      window.goal.program = compiler.code.finish();
    });
    in_goal_ = false;
  }

  Context within(bool on_rows, FunctionRef<void()> work) {
    Context outer = std::exchange(context_, Context{on_rows});
    work();
    return std::exchange(context_, std::move(outer));
  }

  void compile(Measures::Formula& formula) {
    Context used = within(false, [&] {
      script::Compiler compiler(scope_);
      compiler.code.begin_line(formula.text);
      compiler.code.store(formula.result, compiler.number(script::parse_expression(formula.text)),
                          false);
      formula.program = compiler.code.finish();
    });
    formula.pass = used.pass;
    formula.parts = std::move(used.parts);
  }

  void compile_measure(std::size_t index) {
    Measures::Formula& measure = out_.measures[index];
    if (stages_[index] == Stage::done) return;
    if (stages_[index] == Stage::compiling)
      fail(measure.name.place, "the measure '{}' depends on itself", measure.name.text);
    constexpr int kDeepest = 32;
    if (++depth_ > kDeepest)
      fail(measure.name.place, "measures depend on each other past the limit of {} deep", kDeepest);
    stages_[index] = Stage::compiling;
    compile(measure);
    stages_[index] = Stage::done;
    out_.order.push_back(index);
    --depth_;
  }

  script::Symbol used(std::string text, const script::Value& value, int pass) {
    context_.pass = std::max(context_.pass, pass);
    context_.parts.push_back({std::move(text), value});
    return {value};
  }

  std::optional<script::Symbol> resolve(const SourceText& name) {
    if (const auto user = users_.find(name.text); user != users_.end()) {
      compile_measure(user->second);
      const Measures::Formula& measure = out_.measures[user->second];
      return used(name.text, script::Value::number(measure.result), measure.pass);
    }
    const bool is_channel = layout_.find(name.text) != nullptr && name.text != "dt";
    const auto built_in = built_in_.find(name.text);
    if (is_channel && context_.on_rows) return builder_.globals().find(name);
    if (in_goal_ && of_windows_.contains(name.text))
      fail(name.place, "a window's goal may not depend on '{}', a window's result", name.text);
    if (built_in != built_in_.end())
      return used(name.text, script::Value::number(built_in->second), 1);
    if (is_channel) {
      fail(name.place,
           "'{0}' changes during the run; say which value is meant, as in final({0}) or "
           "highest({0})",
           name.text);
    }
    return std::nullopt;
  }

  void count_series(const Place& place) {
    const std::int64_t frames = builder_.model().clock.frames();
    if (++series_ * frames <= limits::kKeptValues) return;
    fail(place,
         "each percentile keeps a value a frame, so with clock.frames at {} they pass the limit of "
         "{} values",
         frames, limits::kKeptValues);
  }

  script::Value aggregate(const RunFunction& function, script::Call& call) {
    using Kind = Aggregate::Kind;
    call.expect(function.least, function.most, function.usage);
    Aggregate made;
    made.kind = function.kind;
    const bool at = made.kind == Kind::at;
    const Context fixed = within(false, [&] {
      made.argument = at || made.kind == Kind::percentile
                          ? call.deferred(at ? 0 : 1)
                          : script::Expression{{}, layout_.constant(0)};
    });
    const Context rows = within(true, [&] {
      script::Compiler compiler(scope_);
      compiler.code.begin_line(call.compiler().code.line());
      const script::Syntax& sampled = call.argument(at ? 1 : 0);
      made.value = at || made.kind == Kind::final ? compiler.value(sampled)
                                                  : script::Value::number(compiler.number(sampled));
      made.sample = compiler.code.finish();
      if (call.count() > function.least) made.condition = call.deferred(function.least);
    });
    made.pass = std::max(fixed.pass, rows.pass) + 1;
    if (made.pass > kMostPasses)
      fail(call.place(), "functions over the run nest past the limit of {}", kMostPasses);
    if (made.kind == Kind::percentile) count_series(call.place());
    made.result = call.result(made.value.size);
    out_.passes = std::max(out_.passes, made.pass);
    const Aggregate& added = out_.aggregates.emplace_back(std::move(made));
    return used(call_text(call.compiler().code.line().text, call.syntax().offset), added.result,
                added.pass)
        .value;
  }

  Measures& out_;
  Builder& builder_;
  Layout& layout_;
  script::Scope scope_;
  std::vector<Stage> stages_;
  std::map<std::string, std::size_t> users_;
  std::map<std::string, Slot> built_in_;
  std::set<std::string> of_windows_;
  bool in_goal_ = false;
  Context context_;
  int depth_ = 0;
  std::int64_t series_ = 0;
};

}  // namespace

void Measures::declare(Fields& scenario) {
  scenario.key("measures", "Numbers to report, each an expression over the whole run.")
      .map([&](const SourceText& name, Setting& value) {
        value.expression(measures.emplace_back(Formula{name}).text);
      });
  scenario.key("expect", "Expressions that must hold. They may use measures.")
      .list([&](Setting& value) { value.expression(expectations.emplace_back().text); });
  scenario.key("windows", "Timing windows by name: how much earlier or later a press could come.")
      .map([&](const SourceText& name, Setting& value) {
        value.object([&](Fields& fields) { windows.emplace_back(name).declare(fields); });
      });
  declare_goals(scenario, goals);
}

void Measures::link(Builder& builder) {
  MeasureCompiler(*this, builder).compile_all();
  for (Goal& goal : goals) compile_goal(goal, builder);
}

}  // namespace feelbench
