#include "feelbench/machine/scxml/words.hpp"

#include <algorithm>
#include <array>

#include "feelbench/base/text.hpp"
#include "feelbench/machine/scxml/data_model.hpp"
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
  constexpr std::array<std::string_view, 13> kKeywords = {"False", "True",   "and", "elif", "else",
                                                          "false", "for",    "if",  "let",  "not",
                                                          "or",    "return", "true"};
  const std::vector<std::string_view> words = split(event, '.');
  return std::all_of(words.begin(), words.end(), [&](std::string_view word) {
    return is_identifier(word) && std::count(kKeywords.begin(), kKeywords.end(), word) == 0;
  });
}

std::string as_label(const std::string& name) {
  return needs_no_quotes(name) ? name : to_script(make_node(script::Node::Kind::label, name));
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

std::string EventCall::line() const {
  std::string text = function + "(" + as_label(name);
  if (!delay.empty()) text += ", " + delay;
  if (!id.empty()) text += ", " + as_label(id);
  return text + ")";
}

std::optional<EventCall> EventCall::parse(std::string_view line) {
  const std::string_view function = line.substr(0, line.find('('));
  if (function != "raise" && function != "send" && function != "cancel") return std::nullopt;
  const std::optional<script::Node> node = parse_if_script(line);
  const std::size_t count = node ? node->children.size() : 0;
  if (count == 0 || count > (function == "send" ? 3 : 1)) return std::nullopt;
  EventCall call{std::string(function), node->children[0].text};
  if (count > 1) call.delay = to_script(node->children[1]);
  if (count > 2) call.id = node->children[2].text;
  const bool words =
      !call.name.empty() && (call.name + call.id).find_first_of(" \t\r\n") == std::string::npos;
  return words && call.line() == line ? std::optional(call) : std::nullopt;
}

bool is_statement(std::string_view lines) {
  const std::vector<std::string_view> parts = split_lines(lines);
  return std::any_of(parts.begin(), parts.end(), [](std::string_view line) {
    return !trim(line).empty() && !trim(line).starts_with('#');
  });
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
