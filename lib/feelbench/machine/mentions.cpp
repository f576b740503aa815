#include "feelbench/machine/mentions.hpp"

#include <algorithm>

#include "feelbench/script/syntax.hpp"

namespace feelbench {
namespace {

using script::Statement;
using script::Syntax;

/// Whether a function's arguments are names of states, events and the like, and not values.
bool takes_names(std::string_view function) {
  constexpr std::array<std::string_view, 10> kFunctions = {
      "In",    "in_state", "overlaps", "play",  "pressed",
      "raise", "released", "send",     "shoot", "state_time"};
  return std::find(kFunctions.begin(), kFunctions.end(), function) != kFunctions.end();
}

struct MentionFinder {
  void visit(const Syntax& syntax) {
    if (syntax.kind == Syntax::Kind::name &&
        !locals.contains(syntax.text.substr(0, syntax.text.find('.')))) {
      found.values.insert(syntax.text);
    }
    if (syntax.kind != Syntax::Kind::call || !takes_names(syntax.text)) {
      for (const Syntax& child : syntax.children) visit(child);
    } else if ((syntax.text == "raise" || syntax.text == "send") && !syntax.children.empty()) {
      found.raised.insert(syntax.children.front().text);
    } else if (syntax.text == "play" && !syntax.children.empty()) {
      found.played.insert(syntax.children.front().text);
    }
  }

  void visit(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      visit(statement.value);
      if (statement.kind == Statement::Kind::let) locals.insert(statement.target.text);
      visit(statement.target);
      visit(statement.body);
      visit(statement.otherwise);
    }
  }

  Mentions& found;
  std::set<std::string> locals{};
};

}  // namespace

Mentions::Mentions(const Chart& chart) {
  for (const std::vector<SourceText>* lines : chart.scripts()) {
    MentionFinder{*this}.visit(script::parse_script(*lines));
  }
  for (const ChartTransition& transition : chart.transitions) {
    for (const SourceText* text : {&transition.guard, &transition.after}) {
      if (!text->text.empty()) MentionFinder{*this}.visit(script::parse_expression(*text));
    }
  }
  for (const Clip& clip : chart.clips) {
    for (const Cue& cue : clip.cues) {
      for (const SourceText& event : cue.raised) raised.insert(event.text);
    }
  }
}

}  // namespace feelbench
