#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench::script {

/// One node of a parsed expression.
struct Syntax {
  enum class Kind : std::uint8_t {
    number,
    name,         ///< `text`, with its dots.
    quoted,       ///< `text`, without the quotes.
    member,       ///< `children[0].text`, where the child is not a plain name.
    call,         ///< `text(children...)`.
    unary,        ///< `text` is "-" or "not".
    binary,       ///< `text` is the operator.
    comparison,   ///< A chain of `children`; `text` is the operators, separated by spaces.
    conditional,  ///< `children[0] if children[1] else children[2]`.
  };

  Kind kind = Kind::number;
  double number = 0;
  std::string text{};
  std::vector<Syntax> children{};
  int offset = 0;  ///< Bytes from the start of the line.
  int depth = 1;
};

/// One parsed statement.
struct Statement {
  enum class Kind : std::uint8_t { assign, let, call, branch, leave };

  Kind kind = Kind::call;
  SourceText line{};
  Syntax target{};          ///< The name that is assigned.
  std::string operation{};  ///< "+" for `+=` and so on; empty for `=`.
  Syntax value{};           ///< The value assigned, the call, or the branch's condition.
  std::vector<Statement> body{};
  std::vector<Statement> otherwise{};  ///< The `else` lines; an `elif` is one branch in here.
};

/// The place of the byte at `offset` in a line.
Place place_in(const SourceText& line, int offset);
/// Fails at `offset`, quoting the line after the cause.
[[noreturn]] void fail_in(const SourceText& line, int offset, std::string_view cause);

Syntax parse_expression(const SourceText& text);
std::vector<Statement> parse_script(const std::vector<SourceText>& lines);

}  // namespace feelbench::script
