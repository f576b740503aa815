#include "feelbench/machine/diagram.hpp"

#include <algorithm>

#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

/// Transitions of the machine itself start from a node with this label. No id holds a space.
constexpr std::string_view kAnyState = "any state";

std::string state_label(const ChartState& state) {
  if (!is_history(state.type)) return state.id.text;
  return state.id.text + (state.type == StateType::history ? " (H)" : " (H*)");
}

std::string edge_label(const ChartTransition& transition) {
  return Chart::trigger(transition) + (transition.to.empty() ? " (stays)" : "");
}

/// A transition with no target is drawn as a loop.
std::vector<StateId> drawn_targets(const ChartTransition& transition) {
  return transition.to.empty() ? std::vector{transition.source} : transition.targets;
}

std::vector<StateId> drawn_inside(const ChartState& state) {
  std::vector<StateId> inside = state.children;
  inside.insert(inside.end(), state.histories.begin(), state.histories.end());
  return inside;
}

struct Drawing {
  template <class... Args>
  void line(int depth, fmt::format_string<Args...> format, Args&&... args) {
    text.append(2 * static_cast<std::size_t>(depth), ' ');
    text += fmt::format(format, std::forward<Args>(args)...) + "\n";
  }

  const Chart& chart;
  std::string text{};
};

std::string dot_quoted(std::string_view text) {
  std::string out = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') out += '\\';
    out += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    if (letter == '&') out += "amp;";
  }
  return out + '"';
}

/// A cluster's arrows start and end at its default marker, and are cut off at its border.
std::string dot_node(const Chart& chart, StateId id) {
  return dot_quoted(id == kRootState ? kAnyState : std::string_view(chart.states[id].id.text));
}

void dot_edge(Drawing& out, StateId from, StateId to, std::string attributes) {
  const Chart& chart = out.chart;
  const auto clip_at = [&](std::string_view end, StateId cluster, StateId other) {
    if (cluster == kRootState || chart.states[cluster].children.empty()) return;
    if (cluster == other || chart.contains(cluster, other)) return;
    attributes += fmt::format(", {}=cluster_{}", end, cluster);
  };
  clip_at("ltail", from, to);
  clip_at("lhead", to, from);
  out.line(1, "{} -> {} [{}];", dot_node(chart, from), dot_node(chart, to), attributes);
}

void dot_state(Drawing& out, StateId id, int depth) {
  const ChartState& state = out.chart.states[id];
  const std::string label = dot_quoted(state_label(state));
  if (state.children.empty()) {
    const std::string_view look = state.type == StateType::final ? ", peripheries=2"
                                  : is_history(state.type)       ? ", shape=ellipse"
                                                                 : "";
    return out.line(depth, "{} [label={}{}];", dot_node(out.chart, id), label, look);
  }
  out.line(depth, "subgraph cluster_{} {{", id);
  out.line(depth + 1, "label={}; style=\"rounded{}\";", label,
           state.type == StateType::parallel ? ",dashed" : "");
  out.line(depth + 1, "{} [shape=point, width=0.12];", dot_node(out.chart, id));
  for (const StateId child : drawn_inside(state)) dot_state(out, child, depth + 1);
  out.line(depth, "}}");
}

/// Characters that Mermaid would read as syntax or as HTML become its entity codes.
std::string mermaid_text(std::string_view text) {
  constexpr std::string_view kSyntax = "\"#%&*:;<>\\`{}$";
  std::string out;
  for (const char letter : text) {
    if (kSyntax.find(letter) != std::string_view::npos) {
      out += fmt::format("#{};", static_cast<int>(letter));
    } else {
      out += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  // Mermaid takes "direction LR" anywhere in a line, and "[[fork]]" too, as a command.
  for (const std::string_view command : {"direction ", "[["}) {
    for (std::size_t at = 0; (at = lower_case(out).find(command, at)) != std::string::npos;) {
      out.replace(at, 1, fmt::format("#{};", static_cast<int>(out[at])));
    }
  }
  return out;
}

/// The id itself where Mermaid allows that.
std::string mermaid_node(const Chart& chart, StateId id) {
  constexpr std::array<std::string_view, 15> kKeywords = {
      "accdescr", "acctitle", "as",   "class", "classdef", "click", "default",     "direction",
      "end",      "href",     "note", "root",  "scale",    "state", "statediagram"};
  const std::string& name = chart.states[id].id.text;
  const std::string lower = lower_case(name);
  const bool usable = is_identifier(name) && name[0] != '_' && lower != "style" &&
                      !lower.ends_with("direction") &&
                      std::count(kKeywords.begin(), kKeywords.end(), lower) == 0;
  return usable ? name : fmt::format("_{}", id);
}

void mermaid_defaults(Drawing& out, const std::string& from, const ChartState& state, int depth) {
  for (const StateId target : state.initial.targets) {
    out.line(depth, "{} --> {}", from, mermaid_node(out.chart, target));
  }
}

/// A state belongs to the block that first names it, so arrows between states come last.
void mermaid_inside(Drawing& out, const ChartState& parent, int depth) {
  const bool parallel = parent.type == StateType::parallel;
  for (const StateId id : drawn_inside(parent)) {
    const ChartState& state = out.chart.states[id];
    const std::string node = mermaid_node(out.chart, id);
    if (parallel && id != parent.children.front() && !is_history(state.type)) out.line(depth, "--");
    const std::string heading =
        fmt::format("state \"{}\" as {}", mermaid_text(state_label(state)), node);
    out.line(depth, "{}{}", heading, state.children.empty() ? "" : " {");
    if (!state.children.empty()) {
      mermaid_inside(out, state, depth + 1);
      out.line(depth, "}}");
    }
    if (state.type == StateType::final) out.line(depth, "{} --> [*]", node);
  }
  if (!parallel) mermaid_defaults(out, "[*]", parent, depth);
}

}  // namespace

std::string draw_dot(const Chart& chart) {
  Drawing out{chart};
  const ChartState& root = chart.states[kRootState];
  out.line(0, "digraph machine {{");
  out.line(1, "compound=true; rankdir=LR; fontname=Helvetica;");
  out.line(1, "node [shape=box, style=rounded, fontname=Helvetica];");
  out.line(1, "edge [fontname=Helvetica, fontsize=10];");
  out.line(1, "{} [{}];", dot_node(chart, kRootState),
           root.transitions.empty() ? "shape=point, width=0.12" : "shape=plain");
  for (const StateId id : drawn_inside(root)) dot_state(out, id, 1);
  for (StateId id = 0; id < chart.states.size(); ++id) {
    if (chart.states[id].type == StateType::parallel) continue;
    for (const StateId to : chart.states[id].initial.targets) dot_edge(out, id, to, "style=dashed");
  }
  for (const ChartTransition& transition : chart.transitions) {
    for (const StateId to : drawn_targets(transition)) {
      dot_edge(out, transition.source, to, "label=" + dot_quoted(edge_label(transition)));
    }
  }
  out.line(0, "}}");
  return out.text;
}

std::string draw_mermaid(const Chart& chart) {
  Drawing out{chart};
  out.line(0, "stateDiagram-v2");
  if (!chart.states[kRootState].transitions.empty() || chart.states.size() == 1) {
    out.line(1, "state \"{}\" as {}", kAnyState, mermaid_node(chart, kRootState));
  }
  mermaid_inside(out, chart.states[kRootState], 1);
  for (StateId id = 0; id < chart.states.size(); ++id) {
    if (!is_history(chart.states[id].type)) continue;
    mermaid_defaults(out, mermaid_node(chart, id), chart.states[id], 1);
  }
  for (const ChartTransition& transition : chart.transitions) {
    const std::string label = mermaid_text(trim(edge_label(transition)));
    for (const StateId to : drawn_targets(transition)) {
      out.line(1, "{} --> {}{}{}", mermaid_node(chart, transition.source), mermaid_node(chart, to),
               label.empty() ? "" : " : ", label);
    }
  }
  return out.text;
}

}  // namespace feelbench
