#include "feelbench/machine/scxml/data_model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "feelbench/base/text.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::scxml {
namespace {

using script::Node;
using Kind = Node::Kind;

/// For a script expression that borrows ECMAScript's logical operators, as in `!a and b`.
std::string with_script_operators(std::string_view condition) {
  using Spelling = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Spelling, 6> kSpellings{{{"!==", "!="},
                                                {"===", "=="},
                                                {"!=", "!="},
                                                {"!", " not "},
                                                {"&&", " and "},
                                                {"||", " or "}}};
  std::string out;
  while (!condition.empty()) {
    const char first = condition.front();
    const auto starts = [&](const Spelling& entry) { return condition.starts_with(entry.first); };
    const auto found = std::find_if(kSpellings.begin(), kSpellings.end(), starts);
    std::size_t length = found != kSpellings.end() ? found->first.size() : 1;
    if (first == '#') length = condition.size();
    if (first == '\'' || first == '"') {
      length = std::min(condition.find(first, 1), condition.size() - 1) + 1;
    }
    std::string_view word = found != kSpellings.end() ? found->second : condition.substr(0, length);
    condition.remove_prefix(length);
    if (found != kSpellings.end()) {
      if (word.starts_with(' ') && (out.empty() || out.back() == ' ')) word.remove_prefix(1);
      if (word.ends_with(' ') && condition.starts_with(' ')) word.remove_suffix(1);
    }
    out += word;
  }
  return out;
}

/// A string may only be a call's argument, where it names a state or the like.
std::string script_without_text(const Node& whole) {
  std::vector<const Node*> waiting{&whole};
  while (!waiting.empty()) {
    const Node& node = *waiting.back();
    waiting.pop_back();
    if (node.kind == Kind::label) fail({}, "data may be numbers and flags, but not text");
    for (const Node& child : node.children) {
      if (node.kind != Kind::call || child.kind != Kind::label) waiting.push_back(&child);
    }
  }
  return to_script(whole);
}

/// NaN unless the node is arithmetic on literals.
double fold_literals(const Node& node) {
  if (node.kind == Kind::number) return node.number;
  if (node.kind == Kind::negate) return 0 - fold_literals(node.children[0]);
  if (node.kind != Kind::arithmetic) return std::nan("");
  const double a = fold_literals(node.children[0]);
  const double b = fold_literals(node.children[1]);
  if (node.text == "+" || node.text == "-") return node.text == "+" ? a + b : a - b;
  return node.text == "*" ? a * b : node.text == "/" ? a / b : std::nan("");
}

Node in_seconds(const Node& amount, std::string_view unit) {
  if (unit == "s") return amount;
  if (unit == "ms") return make_node(Kind::arithmetic, "/", {amount, make_number(1000)});
  const int seconds = unit == "m" ? 60 : unit == "h" ? 3600 : unit == "d" ? 86400 : 0;
  if (seconds == 0) fail({}, "a delay is a number and a unit, such as 0.5s or 500ms");
  return make_node(Kind::arithmetic, "*", {amount, make_number(seconds)});
}

Node delay_in_seconds(const Node& node) {
  const std::vector<Node>& parts = node.children;
  if (node.kind == Kind::label) return make_number(read_duration(node.text));
  if (node.kind == Kind::conditional)
    return make_node(node.kind, node.text,
                     {delay_in_seconds(parts[0]), parts[1], delay_in_seconds(parts[2])});
  if (node.kind != Kind::arithmetic || node.text != "+" || parts[1].kind != Kind::label)
    fail({}, "a delay needs its unit, as in wait + 's' or wait + 'ms'");
  return in_seconds(parts[0], trim(parts[1].text));
}

}  // namespace

double read_duration(std::string_view text) {
  const std::size_t length = text.find_last_of("0123456789.") + 1;
  const std::optional<double> amount = parse_number(text.substr(0, length));
  const std::string unit = lower_case(trim(text.substr(length)));
  if (amount == 0 && unit.empty()) return 0;
  return fold_literals(in_seconds(make_number(amount.value_or(0)), amount >= 0 ? unit : ""));
}

std::optional<Node> parse_if_script(std::string_view text) try {
  return script::parse_expression({std::string(text), {}});
} catch (const Error&) {
  return std::nullopt;
}

DataModel::DataModel(std::string_view name) {
  // The null data model has only In(), which is ECMAScript too.
  const std::string lower = lower_case(name);
  ecmascript_ = lower == "ecmascript" || lower == "javascript" || lower == "null";
}

std::string DataModel::read_condition(std::string_view text) const {
  if (!ecmascript_ && text.find("Math.") == std::string_view::npos && parse_if_script(text))
    return std::string(text);
  try {
    return read_value(text);
  } catch (const NotEcmascript&) {
    std::string script = with_script_operators(text);
    if (ecmascript_ && !parse_if_script(script)) throw;
    return script;
  }
}

std::string DataModel::read_value(std::string_view text) const {
  return script_without_text(parse_ecmascript(text, types).node);
}

Json DataModel::read_initial_value(std::string_view text) const {
  const auto [node, type] = parse_ecmascript(text, types);
  const double value = fold_literals(node);
  if (!std::isfinite(value)) return script_without_text(node);
  return type == DataType::flag ? Json(value != 0) : Json(value);
}

std::string DataModel::read_delay(std::string_view text) const {
  return script_without_text(delay_in_seconds(parse_ecmascript(text, types).node));
}

std::string DataModel::read_name(std::string_view text) const {
  const Node node = parse_ecmascript(text, types).node;
  if (node.kind != Kind::label) fail({}, "a name cannot be computed; give one string");
  return node.text;
}

std::optional<std::string> DataModel::write(std::string_view script) const try {
  return ecmascript_ ? to_ecmascript(script::parse_expression({std::string(script), {}}))
                     : std::string(script);
} catch (const Error&) {
  return std::nullopt;
}

std::optional<std::string> DataModel::write_delay(std::string_view script) const try {
  const Node seconds = script::parse_expression({std::string(script), {}});
  const std::string text =
      to_ecmascript(make_node(Kind::arithmetic, "+", {seconds, make_node(Kind::label, "s")}));
  return read_delay(text) == script ? std::optional(text) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace feelbench::scxml
