#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "feelbench/base/error.hpp"

namespace feelbench::script {

struct Token {
  enum class Kind : std::uint8_t { end, number, word, quoted, symbol };

  Kind kind = Kind::end;
  std::string_view text;  ///< A word includes its dots.
  int offset = 0;
};

/// The tokens of one line, less any `#` comment. The last is always `end`.
std::vector<Token> tokenize(const SourceText& line);

}  // namespace feelbench::script
