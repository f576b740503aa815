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

/// A value as the text of an attribute or element: JSON, but with no quotes round ordinary text.
std::string spell(const Json& value);
Json read_spelled(std::string_view text, const Place& place);

/// The script line for `<raise>` or `<send>`, as `function` says.
std::string event_line(std::string_view function, std::string_view event);
/// The event, if `event_line` gives exactly this line for one.
std::optional<std::string> event_in_line(std::string_view function, std::string_view line);

/// A `<log>` does nothing, so it becomes a comment that holds its attributes.
std::string log_line(const Json& attributes);
std::optional<Json> log_in_line(std::string_view line);

}  // namespace feelbench::scxml
