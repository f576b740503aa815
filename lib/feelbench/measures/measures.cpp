#include "feelbench/measures/measures.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/script/compiler.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

constexpr int kMostPasses = 8;

struct RunFunction {
  Aggregate::Kind kind;
  script::Signature signature;
};

constexpr std::array<RunFunction, 11> kRunFunctions{{
    {Aggregate::Kind::highest, {"highest(x: later number, condition?: later number) -> number"}},
    {Aggregate::Kind::lowest, {"lowest(x: later number, condition?: later number) -> number"}},
    {Aggregate::Kind::mean, {"mean(x: later number, condition?: later number) -> number"}},
    {Aggregate::Kind::rms, {"rms(x: later number, condition?: later number) -> number"}},
    {Aggregate::Kind::percentile,
     {"percentile(x: later number, percent: later number, condition?: later number) -> number"}},
    {Aggregate::Kind::final, {"final(x: later value) -> value"}},
    {Aggregate::Kind::at, {"at(seconds: later number, x: later value) -> value"}},
    {Aggregate::Kind::first, {"first(condition: later number) -> number"}},
    {Aggregate::Kind::last, {"last(condition: later number) -> number"}},
    {Aggregate::Kind::duration, {"duration(condition: later number) -> number"}},
    {Aggregate::Kind::count, {"count(condition: later number) -> number"}},
}};

class MeasureCompiler {
 public:
  MeasureCompiler(Measures& measures, Builder& builder)
      : out_(measures),
        builder_(builder),
        layout_(builder.layout()),
        scope_(builder.globals(), ""),
        stages_(measures.measures.size(), Stage::waiting) {
    for (const RunFunction& function : kRunFunctions) {
      scope_.define_function(function.signature, [this, &function](script::Call& call) {
        return aggregate(function, call);
      });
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
    const std::vector<MeterSpec>& meters = builder.model().meters;
    for (std::size_t meter = 0; meter < meters.size(); ++meter) {
      for (const Measure<Meter>& measure : *meters[meter].measures) {
        Measures::BuiltIn& added = add_built_in(meters[meter].owner, measure.info);
        added.source = &measure;
        added.meter = meter;
      }
    }
    for (Window& window : out_.windows) {
      window.link(builder);
      for (const Measure<WindowResult>& measure : Window::measures()) {
        const Measures::BuiltIn& added = add_built_in(window.name(), measure.info);
        window.outputs.emplace_back(&measure, added.slot);
        of_windows_.insert(added.name);
      }
    }
  }

  void compile_all() {
    for (SourceText pattern : out_.asked_figures) {
      pattern.text.replace(std::min(pattern.text.find('.'), pattern.text.size()), 1, kProfileInfix);
      add_figures(pattern);
    }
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

  Measures::BuiltIn& add_built_in(std::string_view owner, const MeasureInfo& info) {
    const std::string name = fmt::format("{}.{}", owner, info.name);
    const Slot slot = built_in_[name] = layout_.scratch();
    scope_.define(name, {});
    return out_.built_in.emplace_back(
        Measures::BuiltIn{name, info.unit, slot, users_.contains(name)});
  }

  /// A figure costs trials, so it becomes a measure only where it is named.
  void add_figures(const SourceText& pattern) {
    std::vector<std::string> actors;
    for (const auto& actor : builder_.model().actors) actors.push_back(actor->name);
    for (const ProfileMeasure& measure : match_profile_measures(pattern, actors)) {
      if (built_in_.contains(measure.name())) continue;
      out_.profiled.push_back(measure);
      const FigureName& figure = name_of(measure.figure);
      out_.profiled_slots.push_back(
          add_built_in(measure.actor + ".profile", {figure.name, figure.unit, ""}).slot);
    }
  }

  /// Whether it reads a channel outside every function over the run.
  [[nodiscard]] bool reads_rows(const script::Node& syntax) const {
    const std::string& text = syntax.text;
    if (syntax.kind == script::Node::Kind::name) {
      return !users_.contains(text) && !built_in_.contains(text) && text != "dt" &&
             builder_.model().find_parameter(text) == nullptr &&
             text.find(".params.") == std::string::npos;
    }
    const auto is_called = [&](const RunFunction& function) {
      return function.signature.name() == text;
    };
    if (syntax.kind == script::Node::Kind::call &&
        std::any_of(kRunFunctions.begin(), kRunFunctions.end(), is_called))
      return false;
    return std::any_of(syntax.children.begin(), syntax.children.end(),
                       [&](const script::Node& child) { return reads_rows(child); });
  }

  /// A goal that is a condition on rows succeeds if it ever holds.
  void compile_goal(Window& window) {
    script::Node goal = script::parse_expression(window.goal_text);
    if (reads_rows(goal))
      goal = {.kind = script::Node::Kind::call, .text = "count", .children = {goal}};
    in_goal_ = true;
    const Context used = within(false, [&] {
      script::Compiler compiler(scope_);
      window.goal.result = layout_.scratch();
      const script::Value met = compiler.expression(window.goal_text, script::Type::number, goal);
      compiler.code.store(window.goal.result, met.slots[0], false);
      window.goal.program = compiler.finish();
    });
    window.goal_uses = Measures::results_of(used.parts);
    for (const auto& output : window.outputs)
      out_.dependencies.push_back({output.second, window.goal_uses});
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
      const script::Value value = compiler.expression(formula.text, script::Type::number);
      compiler.code.store(formula.result, value.slots[0], false);
      formula.program = compiler.finish();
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
    out_.dependencies.push_back({measure.result, Measures::results_of(measure.parts)});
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
    if (!is_channel && name.text.find(kProfileInfix) != std::string::npos) add_figures(name);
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
    Aggregate made;
    made.kind = function.kind;
    const bool at = made.kind == Kind::at;
    const Context fixed = within(false, [&] {
      made.argument = at || made.kind == Kind::percentile
                          ? call.later(at ? 0 : 1)
                          : script::Expression{{}, layout_.constant(0)};
    });
    const Context rows = within(true, [&] {
      made.sample = call.later(at ? 1 : 0).program;
      made.value = call.value(at ? 1 : 0);
      const int condition = at || made.kind == Kind::percentile ? 2 : 1;
      if (call.count() > condition) made.condition = call.later(condition);
    });
    made.place = call.place();
    if (layout_.is_constant(made.argument.result))
      made.check_argument(layout_.initial()[made.argument.result]);
    made.pass = std::max(fixed.pass, rows.pass) + 1;
    if (made.pass > kMostPasses)
      fail(call.place(), "functions over the run nest past the limit of {}", kMostPasses);
    if (made.kind == Kind::percentile) count_series(call.place());
    made.result = call.result();
    for (const Context* context : {&fixed, &rows})
      out_.dependencies.push_back({made.result.slots[0], Measures::results_of(context->parts)});
    out_.passes = std::max(out_.passes, made.pass);
    const Aggregate& added = out_.aggregates.emplace_back(std::move(made));
    return used(call.text(), added.result, added.pass).value;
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

std::vector<Slot> Measures::results_of(const std::vector<Part>& parts) {
  std::vector<Slot> results;
  results.reserve(parts.size());
  for (const Part& part : parts) results.push_back(part.value.slots[0]);
  return results;
}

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
  scenario
      .key("profile",
           "Figures of actors' profiles to report as measures: ACTOR.FIGURE, or a pattern such as "
           "hero.*. Those that an expression names are reported anyway.")
      .texts(asked_figures);
  declare_goals(scenario, goals);
}

void Measures::link(Builder& builder) {
  MeasureCompiler(*this, builder).compile_all();
  for (Goal& goal : goals) compile_goal(goal, builder);
}

}  // namespace feelbench
