#include "feelbench/game/godot/gdscript.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "feelbench/base/text.hpp"

namespace feelbench::godot {
namespace {

using Kind = GdScript::Token::Kind;

bool is_word_letter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || code >= 0x80;
}

bool is_digit(std::string_view text, std::size_t at) {
  return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at])) != 0;
}

std::size_t string_length(std::string_view text) {
  const std::string triple(3, text[0]);
  const std::string_view quote = text.starts_with(triple) ? triple : text.substr(0, 1);
  std::size_t at = quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote)) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + quote.size(), text.size());
}

std::size_t number_length(std::string_view text) {
  std::size_t at = 1;
  for (; at < text.size(); ++at) {
    const bool is_exponent_sign = (text[at] == '-' || text[at] == '+') &&
                                  (text[at - 1] == 'e' || text[at - 1] == 'E') &&
                                  !text.starts_with("0x");
    if (!is_word_letter(text[at]) && text[at] != '.' && !is_exponent_sign) break;
  }
  return at;
}

GdScript::Token first_token(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return {text.substr(0, string_length(text)), Kind::string};
  if (is_digit(text, 0) || (text[0] == '.' && is_digit(text, 1)))
    return {text.substr(0, number_length(text)), Kind::number};
  if (is_word_letter(text[0]) || text[0] == '@') {
    const auto end = std::find_if_not(text.begin() + 1, text.end(), is_word_letter);
    return {text.substr(0, static_cast<std::size_t>(end - text.begin())), Kind::word};
  }
  const bool is_pair = text.size() > 1 && text[1] == '=' &&
                       std::string_view("+-*/%&|^<>=!").find(text[0]) != std::string_view::npos;
  return {text.substr(0, is_pair ? 2 : 1), Kind::symbol};
}

}  // namespace

GdScript::GdScript(std::string path, std::string file, std::string text, std::size_t offset,
                   int first_line)
    : path_(std::move(path)),
      file_(std::move(file)),
      text_(std::move(text)),
      offset_(offset),
      first_line_(first_line) {
  tokenize();
  read_declarations();
}

void GdScript::tokenize() {
  const std::string_view text = text_;
  std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  std::size_t line_start = at;
  int line = first_line_;
  int depth = 0;
  bool starts = true;
  bool continued = false;
  bool indented = false;
  while (at < text.size()) {
    const char letter = text[at];
    if (letter == '#') {
      at = text.find('\n', at);
    } else if (letter == '\n') {
      starts = starts || (depth == 0 && !continued);
      ++line;
      line_start = ++at;
    } else if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\\') {
      continued = continued || letter == '\\';
      ++at;
    } else {
      Token token = first_token(text.substr(at));
      if (starts && (tokens.empty() || tokens.back().line != line)) indented = at > line_start;
      if (letter == ')' || letter == ']' || letter == '}') depth = std::max(depth - 1, 0);
      tokens.push_back({token.text, token.kind, line, depth, starts, indented});
      if (letter == '(' || letter == '[' || letter == '{') ++depth;
      starts = letter == ';' && depth == 0;
      continued = false;
      line += static_cast<int>(std::count(token.text.begin(), token.text.end(), '\n'));
      at += token.text.size();
    }
  }
}

void GdScript::read_declarations() {
  bool exported = false;  // An annotation may stand on the line before.
  for (std::size_t first = 0, end = 0; first < tokens.size(); first = end) {
    end = first + 1;
    while (end < tokens.size() && (!tokens[end].starts || tokens[end].indented)) ++end;
    for (std::size_t at = first; at < end; ++at) {
      const std::string_view word = tokens[at].text;
      if (tokens[at].depth > 0) continue;
      if (word.starts_with("@export") && !word.ends_with("group") && !word.ends_with("category"))
        exported = true;
      if (word == "class_name") class_name = token_text(at + 1);
      if (word == "extends") base = token_text(at + 1);
      if (word == "var" || word == "const") {
        read_member({.is_constant = word == "const", .is_exported = exported, .first_token = first},
                    at, end);
      } else if (word == "enum") {
        read_enum(at, end);
      } else if (word == "func" || word == "class") {
        for (std::size_t inner = at; inner < end; ++inner) tokens[inner].in_function = true;
      } else {
        continue;
      }
      exported = false;
      break;
    }
  }
}

void GdScript::read_member(Member member, std::size_t keyword, std::size_t end) {
  member.name = token_text(keyword + 1);
  member.line = tokens[keyword].line;
  member.end_token = end;
  const auto goes_on = [&](std::size_t at) {
    return at < end && !tokens[at].starts &&
           (tokens[at].depth > 0 || (tokens[at].text != ":" && tokens[at].text != ";"));
  };
  std::size_t at = keyword + 2;
  if (token_text(at) == ":" && token_text(at + 1) != "set" && token_text(at + 1) != "get") {
    member.is_inferred = token_text(++at) == "=";
    for (; goes_on(at) && tokens[at].text != "="; ++at) member.type = tokens[at].text;
  }
  if (goes_on(at) && tokens[at].text == "=" && goes_on(at + 1)) {
    const char* begin = tokens[++at].text.data();
    while (goes_on(at)) ++at;
    member.value = {begin, tokens[at - 1].text.data() + tokens[at - 1].text.size()};
  }
  for (; at < end; ++at) {
    tokens[at].in_function = true;
    member.has_accessor |= tokens[at].text == "set" || tokens[at].text == "get";
  }
  members.push_back(member);
}

void GdScript::read_enum(std::size_t keyword, std::size_t end) {
  Enum& made = enums.emplace_back();
  if (token_text(keyword + 1) != "{") made.name = token_text(keyword + 1);
  std::int64_t next = 0;
  for (std::size_t at = keyword + 2; at < end; ++at) {
    if (tokens[at].kind != Kind::word || (token_text(at - 1) != "{" && token_text(at - 1) != ","))
      continue;
    if (token_text(at + 1) == "=") {
      const bool is_plain = token_text(at + 3) == "," || token_text(at + 3) == "}";
      const std::optional<double> number = parse_number(token_text(at + 2));
      if (!is_plain || !number || *number > 1e15) return;
      next = static_cast<std::int64_t>(*number);
    }
    made.names.try_emplace(next++, tokens[at].text);
  }
}

bool GdScript::is_assigned_at(std::size_t index) const {
  if (token_text(index - 1) == "var" || token_text(index - 1) == "const") return false;
  const std::size_t after =
      token_text(index + 1) == "." && token_text(index + 2).size() == 1 ? 3 : 1;
  const std::string_view sign = token_text(index + after);
  return sign.ends_with('=') && tokens[index + after].kind == Kind::symbol && sign != "==" &&
         sign != "!=" && sign != "<=" && sign != ">=";
}

bool GdScript::has_word(std::string_view word) const {
  return std::any_of(tokens.begin(), tokens.end(),
                     [&](const Token& token) { return token.text == word; });
}

const GdScript::Member* GdScript::find(std::string_view name) const {
  const auto found = std::find_if(members.begin(), members.end(),
                                  [&](const Member& member) { return member.name == name; });
  return found == members.end() ? nullptr : &*found;
}

std::string_view string_contents(std::string_view token) {
  return token.size() < 2 ? std::string_view() : trim(token.substr(1, token.size() - 2));
}

std::string built_in_source(std::string_view escaped) {
  std::string source(escaped);
  for (std::size_t at = 0; at + 1 < source.size(); ++at) {
    if (source[at] != '\\') continue;
    // A quote that the script itself escapes ends no string.
    if (escaped.substr(at).starts_with(R"(\\\")")) {
      source.replace(at, 4, "    ");
    } else {
      source[at++] = ' ';
    }
  }
  return source;
}

}  // namespace feelbench::godot
