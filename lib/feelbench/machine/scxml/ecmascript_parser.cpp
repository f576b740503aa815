#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/ecmascript.hpp"

namespace feelbench::scxml {
namespace {

using script::Node;
using Kind = Node::Kind;

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool begins_name(std::string_view text) { return is_identifier(text.substr(0, 1)); }
bool begins_number(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && is_decimal_digit(text[0]);
}

/// A name keeps its dots, as in scripts, and a string its quotes.
std::size_t token_length(std::string_view text) {
  if (text[0] == '\'' || text[0] == '"') {
    const std::size_t close = text.find(text[0], 1);
    if (close == std::string_view::npos) throw NotEcmascript("a quote is never closed");
    return close + 1;
  }
  const bool number = begins_number(text);
  if (!number && !begins_name(text)) {
    for (const std::size_t length : {3U, 2U}) {
      const std::string_view symbol = text.substr(0, length);
      if (find_operator(symbol) != nullptr || symbol == "++" || symbol == "--")
        return symbol.size();
    }
    return 1;
  }
  const auto continues = [&](std::size_t at) {
    if (text[at] == '.') return number || begins_name(text.substr(at + 1));
    if (text[at] != '+' && text[at] != '-')
      return is_decimal_digit(text[at]) || begins_name(text.substr(at));
    const bool hexadecimal = text[1] == 'x' || text[1] == 'X';
    return number && !hexadecimal && (text[at - 1] == 'e' || text[at - 1] == 'E');
  };
  std::size_t end = 1;
  while (end < text.size() && continues(end)) ++end;
  return end;
}

std::string_view skip_blanks_and_comments(std::string_view text) {
  for (text = trim(text); text.starts_with("//") || text.starts_with("/*"); text = trim(text)) {
    const std::string_view closing = text[1] == '/' ? "\n" : "*/";
    const std::size_t end = text.find(closing, 2);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + closing.size());
  }
  return text;
}

Node number_literal(std::string_view token) {
  const std::string prefix = lower_case(token.substr(0, 2));
  const int base = prefix == "0x" ? 16 : prefix == "0o" ? 8 : prefix == "0b" ? 2 : 10;
  if (base != 10) {
    std::uint64_t whole = 0;
    const char* last = token.data() + token.size();
    const auto [end, error] = std::from_chars(token.data() + 2, last, whole, base);
    if (error == std::errc{} && end == last) return make_number(static_cast<double>(whole));
  } else if (token.size() > 1 && token[0] == '0' && is_decimal_digit(token[1])) {
    fail({}, "a leading 0 would make {} octal; leave it out", token);
  } else if (const std::optional<double> number = parse_number(token)) {
    return {.text = std::string(token), .number = *number};
  }
  throw NotEcmascript(fmt::format("'{}' is not a number", token));
}

Node flag_literal(bool flag) {
  return {.text = flag ? "true" : "false", .number = flag ? 1.0 : 0.0};
}

Node math_constant(std::string_view name) {
  namespace numbers = std::numbers;
  constexpr auto kConstants =
      std::to_array<std::pair<std::string_view, double>>({{"Math.PI", numbers::pi},
                                                          {"Math.E", numbers::e},
                                                          {"Math.LN2", numbers::ln2},
                                                          {"Math.LN10", numbers::ln10},
                                                          {"Math.LOG2E", numbers::log2e},
                                                          {"Math.LOG10E", numbers::log10e},
                                                          {"Math.SQRT2", numbers::sqrt2},
                                                          {"Math.SQRT1_2", numbers::sqrt2 / 2}});
  for (const auto& [known, value] : kConstants) {
    if (known == name) return make_number(value);
  }
  fail({}, "{} is not supported", name);
}

Node call_of(std::string_view function, std::vector<Node> arguments) {
  return make_node(Kind::call, function, std::move(arguments));
}

Node arithmetic_of(const Node& left, std::string_view symbol, const Node& right) {
  return make_node(Kind::arithmetic, symbol, {left, right});
}

Node math_call(std::string_view name, std::vector<Node> arguments) {
  const bool single = arguments.size() == 1;
  // Halves go up, where the `round` of scripts takes them to even.
  if (single && name == "round")
    return call_of("floor", {arithmetic_of(arguments[0], "+", make_number(0.5))});
  if (single && name == "atan") return math_call("atan2", {arguments[0], make_number(1)});
  if (single && (name == "min" || name == "max")) return arguments[0];
  if (single && name == "hypot") return call_of("abs", std::move(arguments));
  if (name == "hypot" && !arguments.empty()) {
    Node sum = arithmetic_of(arguments[0], "**", make_number(2));
    for (std::size_t i = 1; i < arguments.size(); ++i)
      sum = arithmetic_of(sum, "+", arithmetic_of(arguments[i], "**", make_number(2)));
    return call_of("sqrt", {sum});
  }
  const MathFunction* function = find_math_function(name);
  if (function == nullptr) fail({}, "Math.{}() is not supported", name);
  if (name == "random") arguments.clear();
  if (function->angle == MathFunction::Angle::taken) arguments = {call_of("degrees", arguments)};
  const Node call = call_of(name, std::move(arguments));
  return function->angle == MathFunction::Angle::given ? call_of("radians", {call}) : call;
}

/// `===` or `!==`.
Node strict_comparison(const TypedNode& left, std::string_view symbol, const TypedNode& right) {
  const std::string_view loose = symbol.substr(0, 2);
  if (left.type == DataType::mixed || right.type == DataType::mixed) {
    fail({}, "{} is given a value that is a number at some times and a flag at others; use {}",
         symbol, loose);
  }
  if (common_type(left.type, right.type) == DataType::mixed) return flag_literal(loose == "!=");
  return make_node(Kind::comparison, loose, {left.node, right.node});
}

TypedNode apply_operator(const TypedNode& left, const Operator& operation, const TypedNode& right) {
  const std::string_view symbol = operation.symbol;
  const Node& a = left.node;
  const Node& b = right.node;
  if (symbol == "&&" || symbol == "||")
    return {make_node(Kind::logical, operation.script, {a, b}), common_type(left.type, right.type)};
  if (!operation.script.empty()) return {call_of(operation.script, {a, b})};
  if (symbol == ">>>") {
    const Node unsigned_bits =
        arithmetic_of(call_of("bit_or", {a, make_number(0)}), "%", make_number(0x1p32));
    const Node count = call_of("bit_and", {b, make_number(31)});
    return {arithmetic_of(unsigned_bits, "//", arithmetic_of(make_number(2), "**", count))};
  }
  if (symbol.size() == 3) return {strict_comparison(left, symbol, right), DataType::flag};
  if (symbol.find_first_of("<=>") == std::string_view::npos) return {arithmetic_of(a, symbol, b)};
  return {make_node(Kind::comparison, symbol, {a, b}), DataType::flag};
}

/// Precedence climbing.
class EcmascriptParser {
 public:
  EcmascriptParser(std::string_view text, const DataTypes& data) : rest_(text), data_(data) {
    take();
  }

  TypedNode parse() {
    TypedNode whole = conditional();
    accept(";");
    if (!next_.empty()) expected("the end of the expression");
    return whole;
  }

 private:
  std::string_view take() {
    rest_ = skip_blanks_and_comments(rest_);
    const std::string_view token = rest_.substr(0, rest_.empty() ? 0 : token_length(rest_));
    if (token == "++" || token == "--")
      fail({}, "{} is not supported; change data with an <assign>", token);
    rest_.remove_prefix(token.size());
    return std::exchange(next_, token);
  }
  bool accept(std::string_view token) { return next_ == token && !take().empty(); }
  void require(std::string_view token) {
    if (!accept(token)) expected(fmt::format("'{}'", token));
  }
  [[noreturn]] void expected(std::string_view what) const {
    throw NotEcmascript(fmt::format("expected {}, but found {}", what,
                                    next_.empty() ? "the end" : fmt::format("'{}'", next_)));
  }

  /// Every recursion passes through here, so that no text can exhaust the stack.
  template <class Parse>
  TypedNode nested(Parse parse_inner) {
    if (++nesting_ > limits::kExpressionDepth)
      fail({}, "expression depth is past the limit of {}", limits::kExpressionDepth);
    TypedNode inner = parse_inner();
    --nesting_;
    return inner;
  }
  TypedNode expression() {
    return nested([&] { return conditional(); });
  }

  TypedNode conditional() {
    TypedNode condition = binary(1);
    if (!accept("?")) return condition;
    const TypedNode chosen = expression();
    require(":");
    const TypedNode otherwise = expression();
    return {make_node(Kind::conditional, "if", {chosen.node, condition.node, otherwise.node}),
            common_type(chosen.type, otherwise.type)};
  }

  TypedNode binary(int least_precedence) {
    TypedNode left = unary();
    for (const Operator* operation = nullptr; (operation = find_operator(next_)) != nullptr &&
                                              operation->precedence >= least_precedence;) {
      take();
      const int inner = std::min(operation->precedence + 1, kPowerPrecedence);
      left = apply_operator(left, *operation, nested([&] { return binary(inner); }));
    }
    return left;
  }

  TypedNode unary() {
    if (next_ != "!" && next_ != "-" && next_ != "+" && next_ != "~") return postfix();
    const std::string_view symbol = take();
    const Node operand = nested([&] { return unary(); }).node;
    if (next_ == "**") throw NotEcmascript("the left side of ** needs brackets");
    if (symbol == "!") return {make_node(Kind::logical_not, "not", {operand}), DataType::flag};
    if (symbol == "~")
      return {call_of("bit_xor", {operand, make_node(Kind::negate, "-", {make_number(1)})})};
    return {symbol == "+" ? operand : make_node(Kind::negate, "-", {operand})};
  }

  TypedNode postfix() {
    TypedNode value = primary();
    while (accept(".")) {
      if (!begins_name(next_)) expected("a name");
      value = {make_node(Kind::member, take(), {value.node}), DataType::host};
    }
    return value;
  }

  TypedNode primary() {
    if (accept("(")) {
      TypedNode inner = expression();
      require(")");
      return inner;
    }
    if (next_ == "true" || next_ == "false")
      return {flag_literal(take() == "true"), DataType::flag};
    if (begins_number(next_)) return {number_literal(take())};
    if (next_.starts_with('\'') || next_.starts_with('"')) {
      const std::string_view quoted = take();
      return {make_node(Kind::label, quoted.substr(1, quoted.size() - 2)), DataType::host};
    }
    if (next_ == "[" || next_ == "{")
      throw NotEcmascript("data may be numbers and flags, but not arrays or objects");
    if (!begins_name(next_)) expected("a value");
    if (const auto declared = data_.find(next_); declared != data_.end())
      return {make_node(Kind::name, script_name(take())), declared->second};
    if (next_ == "not") expected("a value");
    const std::string_view name = take();
    refuse_built_in(name.substr(0, name.find('.')));
    if (accept("(")) return call(name);
    if (name.starts_with("Math.")) return {math_constant(name)};
    return {make_node(Kind::name, name), DataType::host};
  }

  static void refuse_built_in(std::string_view name) {
    constexpr std::array kBuiltIn{"_event", "_ioprocessors", "_name",    "_sessionid", "_x",
                                  "Date",   "eval",          "function", "Infinity",   "JSON",
                                  "NaN",    "new",           "null",     "parseFloat", "parseInt",
                                  "this",   "typeof",        "undefined"};
    if (std::find(kBuiltIn.begin(), kBuiltIn.end(), name) != kBuiltIn.end())
      fail({}, "'{}' is not supported, as data may only be numbers and flags", name);
  }

  TypedNode call(std::string_view function) {
    std::vector<Node> arguments;
    while (!accept(")")) {
      arguments.push_back(expression().node);
      if (next_ != ")" && !accept(",")) expected("',' or ')'");
    }
    const bool single = arguments.size() == 1;
    if (function.starts_with("Math.")) return {math_call(function.substr(5), std::move(arguments))};
    if (single && function == "Number") return {arguments[0]};
    if (single && function == "Boolean")
      return {make_node(Kind::comparison, "!=", {arguments[0], make_number(0)}), DataType::flag};
    return {call_of(function, std::move(arguments)),
            function == "In" ? DataType::flag : DataType::host};
  }

  std::string_view next_;
  std::string_view rest_;
  const DataTypes& data_;
  int nesting_ = 0;
};

}  // namespace

TypedNode parse_ecmascript(std::string_view text, const DataTypes& data) {
  return EcmascriptParser(text, data).parse();
}

}  // namespace feelbench::scxml
