#include <span>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/ecmascript.hpp"

namespace feelbench::scxml {
namespace {

using script::Node;
using Kind = Node::Kind;

/// Text, and how tightly its outermost operator binds.
struct Printed {
  static constexpr int kAtom = 20;

  /// In brackets if it binds less tightly than `least`.
  [[nodiscard]] std::string within(int least) const {
    return precedence < least ? "(" + text + ")" : text;
  }

  std::string text;
  int precedence = kAtom;
};

std::string quoted_label(const std::string& label) {
  const char quote = label.find('\'') == std::string::npos ? '\'' : '"';
  return quote + label + quote;
}

Printed print_call(std::string_view function, std::span<const Printed> arguments) {
  std::vector<std::string> texts;
  for (const Printed& argument : arguments) texts.push_back(argument.text);
  return {fmt::format("{}({})", function, join(texts, ", "))};
}

std::vector<Printed> print_children(const Node& node, Printed (*print)(const Node&)) {
  std::vector<Printed> parts;
  parts.reserve(node.children.size());
  for (const Node& child : node.children) parts.push_back(print(child));
  return parts;
}

/// The nodes that both languages write alike.
Printed print_common(const Node& node, std::span<const Printed> parts) {
  if (node.kind == Kind::call) return print_call(node.text, parts);
  if (node.kind == Kind::member) return {parts[0].within(Printed::kAtom) + "." + node.text};
  return {node.kind == Kind::label ? quoted_label(node.text) : node.text};
}

Printed print_script(const Node& node) {
  enum Level : std::uint8_t {
    choice,
    either,
    both,
    negation,
    comparison,
    sum,
    product,
    sign,
    power
  };
  const std::vector<Printed> parts = print_children(node, print_script);
  const auto infix = [&](int left, int own, int right) -> Printed {
    return {fmt::format("{} {} {}", parts[0].within(left), node.text, parts[1].within(right)), own};
  };
  switch (node.kind) {
    case Kind::negate:
      return {"-" + parts[0].within(sign), sign};
    case Kind::logical_not:
      return {"not " + parts[0].within(negation), negation};
    case Kind::logical:
      return node.text == "or" ? infix(either, either, both) : infix(both, both, negation);
    case Kind::arithmetic:
      if (node.text == "**") return infix(Printed::kAtom, power, sign);
      return node.text == "+" || node.text == "-" ? infix(sum, sum, product)
                                                  : infix(product, product, sign);
    case Kind::comparison: {
      std::string text = parts[0].within(sum);
      std::size_t next = 1;
      for (const std::string_view symbol : split(node.text, ' '))
        text += fmt::format(" {} {}", symbol, parts[next++].within(sum));
      return {text, comparison};
    }
    case Kind::conditional:
      return {fmt::format("{} if {} else {}", parts[0].within(either), parts[1].within(either),
                          parts[2].text),
              choice};
    default:
      return print_common(node, parts);
  }
}

constexpr int kUnaryPrecedence = kPowerPrecedence + 1;

Printed ecmascript_infix(const Printed& left, std::string_view symbol, const Printed& right) {
  const int own = find_operator(symbol)->precedence;
  const bool power = own == kPowerPrecedence;
  // Some operators are written by repeating an operand, which doubles the text at each level.
  constexpr std::size_t kLongest = 1 << 20;
  if (left.text.size() + right.text.size() > kLongest) fail({}, "the expression is too long");
  return {fmt::format("{} {} {}", left.within(power ? Printed::kAtom : own), symbol,
                      right.within(power ? own : own + 1)),
          own};
}

Printed print_ecmascript(const Node& node);

/// A call of a `Math` function on or for an angle, which the parser wraps in a conversion.
std::optional<Printed> print_trigonometry(const Node& outer) {
  if (outer.children.size() != 1 || outer.children[0].kind != Kind::call) return std::nullopt;
  const Node& inner = outer.children[0];
  const bool gives_angle = outer.text == "radians";
  const MathFunction* function = find_math_function(gives_angle ? inner.text : outer.text);
  const auto angle = gives_angle ? MathFunction::Angle::given : MathFunction::Angle::taken;
  if (function == nullptr || function->angle != angle || (!gives_angle && inner.text != "degrees"))
    return std::nullopt;
  return print_call(fmt::format("Math.{}", function->name),
                    print_children(inner, print_ecmascript));
}

Printed print_ecmascript_call(const Node& node, const std::vector<Printed>& parts) {
  if (const Operator* operation = find_operator_for(node.text);
      operation != nullptr && parts.size() == 2)
    return ecmascript_infix(parts[0], operation->symbol, parts[1]);
  if (node.text == "in_state" && parts.size() == 1)
    return {"In(" + quoted_label(node.children[0].text) + ")"};
  const MathFunction* function = find_math_function(node.text);
  const bool same = function != nullptr && function->angle == MathFunction::Angle::none &&
                    (node.text != "random" || parts.empty());
  return print_call((same ? "Math." : "") + node.text, parts);
}

Printed print_ecmascript(const Node& node) {
  if (node.kind == Kind::call) {
    if (const std::optional<Printed> call = print_trigonometry(node)) return *call;
  }
  const std::vector<Printed> parts = print_children(node, print_ecmascript);
  switch (node.kind) {
    case Kind::number:
      return {lower_case(node.text)};
    case Kind::call:
      return print_ecmascript_call(node, parts);
    case Kind::negate:
      return {"-" + parts[0].within(Printed::kAtom), kUnaryPrecedence};
    case Kind::logical_not:
      return {"!" + parts[0].within(kUnaryPrecedence), kUnaryPrecedence};
    case Kind::logical:
      return ecmascript_infix(parts[0], find_operator_for(node.text)->symbol, parts[1]);
    case Kind::arithmetic:
      if (node.text == "//")
        return {"Math.floor(" + ecmascript_infix(parts[0], "/", parts[1]).text + ")"};
      if (node.text != "%") return ecmascript_infix(parts[0], node.text, parts[1]);
      // A script's remainder has the sign of the divisor.
      return ecmascript_infix(
          ecmascript_infix(ecmascript_infix(parts[0], "%", parts[1]), "+", parts[1]), "%",
          parts[1]);
    case Kind::comparison: {
      const std::vector<std::string_view> symbols = split(node.text, ' ');
      Printed all = ecmascript_infix(parts[0], symbols[0], parts[1]);
      for (std::size_t i = 1; i < symbols.size(); ++i)
        all = ecmascript_infix(all, "&&", ecmascript_infix(parts[i], symbols[i], parts[i + 1]));
      return all;
    }
    case Kind::conditional:
      return {fmt::format("{} ? {} : {}", parts[1].within(1), parts[0].text, parts[2].text), 0};
    default:
      return print_common(node, parts);
  }
}

}  // namespace

std::string to_script(const Node& node) { return print_script(node).text; }
std::string to_ecmascript(const Node& node) { return print_ecmascript(node).text; }

}  // namespace feelbench::scxml
