#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "feelbench/settings/json.hpp"

/// The spellings on which the SCXML reader and writer agree.
namespace feelbench::scxml {

inline constexpr const char* kStandardNamespace = "http://www.w3.org/2005/07/scxml";
inline constexpr const char* kOwnNamespace = "urn:feelbench:machine:1";
/// Our attribute that lists the keys which JSON had in the less usual of their two forms: a list of
/// names, a script as one text, a condition as a number or flag.
inline constexpr std::string_view kOtherForm = "other-form";
/// Our attribute that holds an expression as the script spelt it, where translating the ECMAScript
/// back would give another spelling.
inline constexpr std::string_view kSpelling = "script";
/// Of the lines inside an `<if>`.
inline constexpr std::string_view kIndent = "  ";

/// A value as the text of an attribute or element: JSON, but with no quotes round ordinary text.
std::string spell(const Json& value);
Json read_spelled(std::string_view text, const Place& place);

/// The script line for a `<raise>`, `<send>` or `<cancel>`.
struct EventCall {
  /// Nothing unless `line()` would give exactly this line.
  static std::optional<EventCall> parse(std::string_view line);
  [[nodiscard]] std::string line() const;

  std::string function;
  std::string name;     ///< The event, or the id to cancel.
  std::string delay{};  ///< A script expression, in seconds.
  std::string id{};
};

/// Whether the text holds more than blanks and comments.
bool is_statement(std::string_view lines);

/// A `<log>` does nothing, so it becomes a comment that holds its attributes.
std::string log_line(const Json& attributes);
std::optional<Json> log_in_line(std::string_view line);

}  // namespace feelbench::scxml
