#include "feelbench/measures/goal.hpp"

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/builder.hpp"
#include "feelbench/script/compiler.hpp"

namespace feelbench {
namespace {

class GoalSplitter {
 public:
  GoalSplitter(const SourceText& text, const script::Scope& scope) : text_(text), scope_(scope) {}

  /// The condition that `node` has the truth `wanted`.
  [[nodiscard]] GoalPart take_apart(const script::Node& node, bool wanted) const {
    const std::vector<script::Node>& children = node.children;
    if (node.kind == Kind::logical_not) return take_apart(children[0], !wanted);
    if (node.kind == Kind::logical) {
      GoalPart group = group_of((node.text == "and") == wanted);
      for (const script::Node& child : children) group.parts.push_back(take_apart(child, wanted));
      return group;
    }
    if (node.kind == Kind::comparison && children.size() > 2) {
      GoalPart group = group_of(wanted);
      std::size_t left = 0;
      for (const std::string_view operation : split(node.text, ' ')) {
        const script::Node link{
            Kind::comparison, std::string(operation), {children[left], children[left + 1]}};
        group.parts.push_back(take_apart(link, wanted));
        ++left;
      }
      return group;
    }
    return leaf(node, wanted);
  }

 private:
  using Kind = script::Node::Kind;

  static GoalPart group_of(bool all) { return {all ? GoalPart::Kind::all : GoalPart::Kind::any}; }

  [[nodiscard]] script::Expression compile(FunctionRef<Slot(script::Compiler&)> emit) const {
    script::Compiler compiler(scope_);
    compiler.code.begin_line(text_);
    const Slot result = emit(compiler);
    return {compiler.code.finish(), result};
  }

  [[nodiscard]] GoalPart leaf(script::Node node, bool wanted) const {
    GoalPart part;
    part.holds = compile([&](script::Compiler& compiler) {
      const Slot truth = compiler.evaluate(node).slots[0];
      return wanted ? truth : compiler.code.compute(script::Op::logical_not, truth);
    });
    const bool calls = wanted && node.kind == Kind::call;
    const std::string_view function = calls ? split(node.text, '.').back() : "";
    if (function == "overlaps" || function == "touches") {
      part.kind = GoalPart::Kind::region;
      part.region = node.children[0].text;
    } else if (function == "near" || node.kind == Kind::comparison) {
      part.kind = GoalPart::Kind::gap;
      part.gap = compile([&](script::Compiler& compiler) { return gap_of(node, compiler); });
    }
    return part;
  }

  /// How far apart the first two operands are, less any third.
  static Slot gap_of(script::Node& node, script::Compiler& compiler) {
    std::vector<script::Node>& sides = node.children;
    script::Assembler& code = compiler.code;
    const Slot size = code.length(code.each(
        script::Op::subtract, {compiler.evaluate(sides[0]), compiler.evaluate(sides[1])}));
    if (sides.size() < 3) return size;
    return code.compute(script::Op::subtract, size, compiler.evaluate(sides[2]).slots[0]);
  }

  const SourceText& text_;
  const script::Scope& scope_;
};

void declare_map_keys(Fields& fields, Goal& goal) {
  std::vector<SourceText>& markers = goal.settings.markers;
  const auto every = [&](Setting& flag) {
    bool all = false;
    flag.flag(all);
    if (all) markers.push_back({"*", flag.place()});
  };
  const auto named = [&](Setting& names) { names.texts(markers); };
  fields
      .key("markers",
           "In place of a goal: true for every marker and trigger, or their names, with * and ? as "
           "wildcards.")
      .either({{Json::Kind::flag, every}, {Json::Kind::text, named}, {Json::Kind::list, named}});
  fields.key("levels", "With markers: levels of the project by name, or level files; * is all.")
      .texts(goal.settings.levels);
  fields.key("least_window", "With markers: the fewest frames that the tightest press may allow.")
      .integer(goal.least_window, between(0, 10'000));
}

}  // namespace

void ReachSettings::declare(Fields& fields) {
  fields.key("actor", "Whose input is searched; by default the goal's, or the only player.")
      .text(actor);
  fields.key("inputs", "The only inputs to try; by default all that its scripts read.")
      .texts(inputs);
  fields.key("axes", "Inputs to try at -1 as well, where the scripts do not show that.")
      .texts(axes);
  fields.key("avoid", "Conditions on one row that end a route, besides the hazards.").texts(avoid);
  fields.key("hazards", "Whether what is named as spikes, lava and the like ends a route.")
      .flag(hazards);
  fields.key("seconds", "The longest play to try.").number(seconds, between(0, 1e6, "s"));
  fields
      .key("hold",
           "Tries all input, with this many frames between changes in the finest pass; 0 lets it "
           "choose.")
      .integer(hold, between(0, 10'000));
  fields.key("budget", "The most frames to simulate.").integer(budget, at_least(1));
  fields.key("memory", "The most that the search may store.")
      .integer(memory, between(1, 65'536, "MiB"));
}

void declare_goals(Fields& scenario, std::vector<Goal>& goals) {
  scenario.key("reach", "Goals that some input must reach, or that none may. `check` searches.")
      .list([&](Setting& item) {
        Goal& goal = goals.emplace_back();
        const auto keys = [&](Setting& object) {
          object.object([&](Fields& fields) {
            Setting condition = fields.key("goal", "A condition on one row.");
            condition.expression(goal.text);
            fields.key("reachable", "Whether it must be reachable, or must not.")
                .flag(goal.reachable);
            declare_map_keys(fields, goal);
            goal.settings.declare(fields);
            goal.is_map = !condition.given();
            object.check(goal.is_map == !goal.settings.markers.empty(),
                         "give either a goal or markers");
            object.check(goal.is_map || (goal.settings.levels.empty() && goal.least_window == 0),
                         "levels and least_window go with markers, not with a goal");
            if (goal.is_map) goal.text = {"false", object.place()};
          });
        };
        item.either({{Json::Kind::text, [&](Setting& text) { text.text(goal.text); }},
                     {Json::Kind::object, keys}});
      });
}

void compile_goal(Goal& goal, Builder& builder) {
  goal.holds = script::compile_expression(goal.text, builder.globals());
  goal.whole = GoalSplitter(goal.text, builder.globals())
                   .take_apart(goal.holds.program.source->statements[0].value, true);
  for (const SourceText& condition : goal.settings.avoid)
    goal.avoided.push_back(script::compile_expression(condition, builder.globals()));
}

}  // namespace feelbench
