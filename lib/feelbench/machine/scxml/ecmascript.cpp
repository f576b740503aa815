// The vocabulary that the parser and the printers share.
#include "feelbench/machine/scxml/ecmascript.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench::scxml {
namespace {

constexpr auto kOperators = std::to_array<Operator>({{"||", 1, "or"},
                                                     {"&&", 2, "and"},
                                                     {"|", 3, "bit_or"},
                                                     {"^", 4, "bit_xor"},
                                                     {"&", 5, "bit_and"},
                                                     {"==", 6, ""},
                                                     {"!=", 6, ""},
                                                     {"===", 6, ""},
                                                     {"!==", 6, ""},
                                                     {"<", 7, ""},
                                                     {"<=", 7, ""},
                                                     {">", 7, ""},
                                                     {">=", 7, ""},
                                                     {"<<", 8, "shift_left"},
                                                     {">>", 8, "shift_right"},
                                                     {">>>", 8, ""},
                                                     {"+", 9, ""},
                                                     {"-", 9, ""},
                                                     {"*", 10, ""},
                                                     {"/", 10, ""},
                                                     {"%", 10, "fmod"},
                                                     {"**", kPowerPrecedence, ""}});

using Angle = MathFunction::Angle;
constexpr auto kMathFunctions = std::to_array<MathFunction>({{"abs"},
                                                             {"ceil"},
                                                             {"exp"},
                                                             {"floor"},
                                                             {"log"},
                                                             {"max"},
                                                             {"min"},
                                                             {"pow"},
                                                             {"random"},
                                                             {"sign"},
                                                             {"sqrt"},
                                                             {"trunc"},
                                                             {"sin", Angle::taken},
                                                             {"cos", Angle::taken},
                                                             {"tan", Angle::taken},
                                                             {"asin", Angle::given},
                                                             {"acos", Angle::given},
                                                             {"atan2", Angle::given}});

template <class Entry, std::size_t kCount>
const Entry* find_entry(const std::array<Entry, kCount>& table, std::string_view Entry::*key,
                        std::string_view wanted) {
  for (const Entry& entry : table) {
    if (entry.*key == wanted) return &entry;
  }
  return nullptr;
}

}  // namespace

const Operator* find_operator(std::string_view symbol) {
  return find_entry(kOperators, &Operator::symbol, symbol);
}

const Operator* find_operator_for(std::string_view script) {
  return find_entry(kOperators, &Operator::script, script);
}

const MathFunction* find_math_function(std::string_view name) {
  return find_entry(kMathFunctions, &MathFunction::name, name);
}

DataType common_type(DataType a, DataType b) {
  const auto [low, high] = std::minmax(a, b);
  return low == DataType::number && high == DataType::flag ? DataType::mixed : high;
}

std::string script_name(std::string_view id) {
  constexpr std::array kKeywords{"and", "elif", "False", "let", "not", "or", "pass", "True"};
  const bool keyword = std::find(kKeywords.begin(), kKeywords.end(), id) != kKeywords.end();
  return std::string(id) + (keyword ? "_" : "");
}

script::Node make_number(double number) {
  script::Node node{.number = number};
  append_number(node.text, number);
  return node;
}

script::Node make_node(script::Node::Kind kind, std::string_view text,
                       std::vector<script::Node> children) {
  script::Node node{.kind = kind, .text = std::string(text), .children = std::move(children)};
  for (const script::Node& child : node.children)
    node.depth = std::max(node.depth, child.depth + 1);
  if (node.depth > limits::kExpressionDepth)
    fail({}, "expression depth is past the limit of {}", limits::kExpressionDepth);
  return node;
}

}  // namespace feelbench::scxml
