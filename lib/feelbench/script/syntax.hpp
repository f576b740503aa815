#pragma once

#include <string_view>
#include <vector>

#include "feelbench/script/tree.hpp"

namespace feelbench::script {

/// The place of the byte at `offset` in a line.
Place place_in(const SourceText& line, int offset);
/// Fails at `offset`, quoting the line after the cause.
[[noreturn]] void fail_in(const SourceText& line, int offset, std::string_view cause);

Node parse_expression(const SourceText& text);
std::vector<Statement> parse_script(const std::vector<SourceText>& lines);
/// The expressions of a text taken on its own, such as one line of a script, each as a statement.
/// It is for editors, so it never fails: a line is read up to its first fault.
std::vector<Statement> parse_fragments(const SourceText& text);

}  // namespace feelbench::script
