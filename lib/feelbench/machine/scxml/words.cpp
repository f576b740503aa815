#include "feelbench/machine/scxml/words.hpp"

#include <algorithm>
#include <array>

#include "feelbench/base/text.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench::scxml {
namespace {

constexpr std::string_view kLogComment = "# log ";

bool reads_as_json(std::string_view text) {
  text = trim(text);
  return text.find_first_of("\"[{") == 0 || text == "true" || text == "false" || text == "null" ||
         parse_number(text);
}

bool needs_no_quotes(std::string_view event) {
  constexpr std::array<std::string_view, 11> kKeywords = {
      "and", "elif", "else", "false", "for", "if", "let", "not", "or", "return", "true"};
  const std::vector<std::string_view> words = split(event, '.');
  return std::all_of(words.begin(), words.end(), [&](std::string_view word) {
    return is_identifier(word) && std::count(kKeywords.begin(), kKeywords.end(), word) == 0;
  });
}

}  // namespace

std::string spell(const Json& value) {
  if (!value.is_text()) return value.dump();
  const std::string& text = value.text();
  const bool printable = std::none_of(text.begin(), text.end(),
                                      [](char c) { return static_cast<unsigned char>(c) < ' '; });
  return printable && !trim(text).empty() && !reads_as_json(text) ? text : value.dump();
}

Json read_spelled(std::string_view text, const Place& place) {
  Json value = text;
  if (const std::optional<double> number = parse_number(text)) {
    value = *number;
  } else if (reads_as_json(text)) {
    value = Json::parse(text, place.text() + ": in the value");
  }
  set_places(value, place);
  return value;
}

std::string event_line(std::string_view function, std::string_view event) {
  const std::string_view quote = needs_no_quotes(event)                       ? ""
                                 : event.find('\'') == std::string_view::npos ? "'"
                                                                              : "\"";
  return fmt::format("{}({}{}{})", function, quote, event, quote);
}

std::optional<std::string> event_in_line(std::string_view function, std::string_view line) {
  if (line.size() < function.size() + 3) return std::nullopt;
  std::string_view event = line.substr(function.size() + 1, line.size() - function.size() - 2);
  if (event.size() > 2 && event.find_first_of("'\"") == 0)
    event = event.substr(1, event.size() - 2);
  if (event.find_first_of(" \t\r\n()") != std::string_view::npos) return std::nullopt;
  return event_line(function, event) == line ? std::optional<std::string>(event) : std::nullopt;
}

std::string log_line(const Json& attributes) {
  return std::string(kLogComment) + attributes.dump();
}

std::optional<Json> log_in_line(std::string_view line) {
  if (!line.starts_with(kLogComment)) return std::nullopt;
  try {
    Json attributes = Json::parse(line.substr(kLogComment.size()), "");
    for (const Json::Member& member : attributes.members()) {
      if (!member.value.is_text() || (member.key != "label" && member.key != "expr")) return {};
    }
    return log_line(attributes) == line ? std::optional(std::move(attributes)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // An ordinary comment that happens to start the same way.
  }
}

}  // namespace feelbench::scxml
