#include "feelbench/script/syntax.hpp"

#include <algorithm>

#include "feelbench/script/block_parser.hpp"

namespace feelbench::script {

Place place_in(const SourceText& line, int offset) {
  return {line.place.file, line.place.line, line.place.column > 0 ? line.place.column + offset : 0};
}

void fail_in(const SourceText& line, int offset, std::string_view cause) {
  constexpr int kShown = 60;
  const auto first = static_cast<std::size_t>(std::max(offset - kShown, 0));
  fail(place_in(line, offset), "{}\n  {}\n  {:>{}}", cause,
       line.text.substr(first, std::size_t{2} * kShown), '^', std::min(offset, kShown) + 1);
}

Node parse_expression(const SourceText& text) {
  LineParser line(text);
  Node expression = line.expression();
  if (line.sees({"="})) fail_in(text, line.next().offset, "write '==' to compare");
  if (!line.done()) line.expected("the end of the expression");
  return expression;
}

std::vector<Statement> parse_script(const std::vector<SourceText>& lines) {
  return BlockParser(code_lines(lines)).parse();
}

std::vector<Statement> parse_fragments(const SourceText& text) {
  std::vector<Statement> fragments;
  for (const std::string_view part : split_lines(text.text)) {
    // Blanks stand for the lines before, so that offsets count from the start of the text.
    const auto before = static_cast<std::size_t>(part.data() - text.text.data());
    try {
      LineParser line({std::string(before, ' ').append(part), text.place});
      while (!line.done()) {
        if (line.sees({"if", "elif", "else", "let", "for", "in", "while", ":", ";", "=",
                       "+=", "-=", "*=", "/="})) {
          line.take();
        } else {
          fragments.push_back({.value = line.expression()});
        }
      }
    } catch (const Error&) {
      continue;
    }
  }
  return fragments;
}

}  // namespace feelbench::script
