#include "feelbench/script/tokens.hpp"

#include <array>

#include "feelbench/base/text.hpp"
#include "feelbench/base/utf8.hpp"
#include "feelbench/script/syntax.hpp"

namespace feelbench::script {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool starts_word(char letter) { return is_identifier({&letter, 1}); }

std::size_t word_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() &&
         (starts_word(text[end]) || is_digit(text[end]) ||
          (text[end] == '.' && end + 1 < text.size() && starts_word(text[end + 1])))) {
    ++end;
  }
  return end;
}

std::size_t number_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size()) {
    const bool exponent_sign =
        (text[end] == '+' || text[end] == '-') && (text[end - 1] == 'e' || text[end - 1] == 'E');
    if (!is_digit(text[end]) && !starts_word(text[end]) && text[end] != '.' && !exponent_sign)
      break;
    ++end;
  }
  return end;
}

std::size_t symbol_length(const SourceText& line, int offset, std::string_view text) {
  static constexpr std::array<std::string_view, 11> kPairs{
      "->", "**", "//", "<=", ">=", "==", "!=", "+=", "-=", "*=", "/="};
  for (const std::string_view pair : kPairs) {
    if (text.starts_with(pair)) return 2;
  }
  switch (text[0]) {
    case '&':
      fail_in(line, offset, "write 'and' for '&&'");
    case '|':
      fail_in(line, offset, "write 'or' for '||'");
    case '!':
      fail_in(line, offset, "write 'not' for '!'");
    case '?':
      fail_in(line, offset, "write 'A if C else B' for 'C ? A : B'");
    case '^':
      fail_in(line, offset, "write '**' for a power");
    default:
      return 1;
  }
}

/// Names may hold any letter past ASCII, so these would pass for a part of one.
void refuse_lookalikes(const SourceText& line, const Token& token) {
  for (std::size_t at = 0; token.kind != Token::Kind::quoted && at < token.text.size(); ++at) {
    if (static_cast<unsigned char>(token.text[at]) < 0x80) continue;
    if (const std::string_view cause = describe_lookalike(token.text.substr(at)); !cause.empty())
      fail_in(line, token.offset + static_cast<int>(at), cause);
  }
}

}  // namespace

std::vector<Token> tokenize(const SourceText& line) {
  using Kind = Token::Kind;
  const std::string_view text = line.text;
  std::vector<Token> tokens;
  std::size_t at = 0;
  while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos &&
         text[at] != '#') {
    const std::string_view rest = text.substr(at);
    const int offset = static_cast<int>(at);
    if (rest[0] == '\'' || rest[0] == '"') {
      const std::size_t close = rest.find(rest[0], 1);
      if (close == std::string_view::npos) fail_in(line, offset, "this quote is never closed");
      tokens.push_back({Kind::quoted, rest.substr(1, close - 1), offset});
      at += 2;
    } else if (starts_word(rest[0])) {
      tokens.push_back({Kind::word, rest.substr(0, word_length(rest)), offset});
    } else if (is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]))) {
      tokens.push_back({Kind::number, rest.substr(0, number_length(rest)), offset});
    } else {
      tokens.push_back({Kind::symbol, rest.substr(0, symbol_length(line, offset, rest)), offset});
    }
    refuse_lookalikes(line, tokens.back());
    at += tokens.back().text.size();
  }
  tokens.push_back({Kind::end, {}, static_cast<int>(text.size())});
  return tokens;
}

}  // namespace feelbench::script
