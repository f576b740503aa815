#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "feelbench/machine/scxml/ecmascript.hpp"
#include "feelbench/settings/json.hpp"

namespace feelbench::scxml {

/// The language of one document's expressions. Each `read` gives a script expression, or fails with
/// no place; each `write` gives the attribute's text, or nothing if it has none.
class DataModel {
 public:
  /// `name` is the root's `datamodel`. Without one, as in any language but ECMAScript, expressions
  /// are those of scripts.
  explicit DataModel(std::string_view name);

  [[nodiscard]] bool is_ecmascript() const { return ecmascript_; }

  /// A `cond`, which in any document may be written in either language.
  [[nodiscard]] std::string read_condition(std::string_view text) const;
  [[nodiscard]] std::string read_value(std::string_view text) const;
  /// A number or flag if the text is a literal or arithmetic on literals, and else a script
  /// expression.
  [[nodiscard]] Json read_initial_value(std::string_view text) const;
  /// Seconds, from a `delayexpr` such as `wait + 'ms'`.
  [[nodiscard]] std::string read_delay(std::string_view text) const;
  /// From an `eventexpr` or the like, which has to be one string.
  [[nodiscard]] std::string read_name(std::string_view text) const;

  /// It has the same value, but may not read back with the same spelling.
  [[nodiscard]] std::optional<std::string> write(std::string_view script) const;
  /// It reads back exactly.
  [[nodiscard]] std::optional<std::string> write_delay(std::string_view script) const;

  DataTypes types;

 private:
  bool ecmascript_;
};

/// Seconds, from a `delay` such as "500ms".
double read_duration(std::string_view text);
/// Nothing if the text is not a script expression.
std::optional<script::Node> parse_if_script(std::string_view text);

}  // namespace feelbench::scxml
