// Expressions of SCXML's ECMAScript data model, as far as they concern numbers and flags,
// translated to and from script expressions that give the same values.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/script/tree.hpp"

namespace feelbench::scxml {

/// Scripts hold flags as 0 and 1, but `true === 1` is false, so translation has to know types.
enum class DataType : std::uint8_t {
  unset,
  number,
  flag,
  host,   ///< Given by the actor or its scenario, and taken to match what it is compared with.
  mixed,  ///< A number at some times, and a flag at others.
};
DataType common_type(DataType a, DataType b);

/// By the ids of `<data>`.
using DataTypes = std::map<std::string, DataType, std::less<>>;

struct TypedNode {
  script::Node node;
  DataType type = DataType::number;
};

/// The text is not ECMAScript. A plain `Error` is for ECMAScript that needs more than numbers and
/// flags.
struct NotEcmascript : Error {
  using Error::Error;
};

/// Strings become labels. Errors have no place.
TypedNode parse_ecmascript(std::string_view text, const DataTypes& data);
/// `id`, or `id_` if it is a keyword of scripts.
std::string script_name(std::string_view id);

/// With no more brackets than are needed.
std::string to_script(const script::Node& node);
/// Likewise. Functions that only scripts have keep their names. Fails if the text would be huge.
std::string to_ecmascript(const script::Node& node);

script::Node make_number(double number);
script::Node make_node(script::Node::Kind kind, std::string_view text,
                       std::vector<script::Node> children = {});

/// A binary operator of ECMAScript.
struct Operator {
  std::string_view symbol;
  int precedence;
  std::string_view
      script;  ///< Its word or function in scripts, if the symbol means something else there.
};
/// Null if `symbol` is none.
const Operator* find_operator(std::string_view symbol);
const Operator* find_operator_for(std::string_view script);
inline constexpr int kPowerPrecedence = 11;

/// A function of `Math` that scripts have too. Their angles are degrees, and ECMAScript's radians.
struct MathFunction {
  enum class Angle : std::uint8_t { none, taken, given };
  std::string_view name;
  Angle angle = Angle::none;
};
const MathFunction* find_math_function(std::string_view name);

}  // namespace feelbench::scxml
