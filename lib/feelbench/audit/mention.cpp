#include "feelbench/audit/mention.hpp"

#include "feelbench/script/tokens.hpp"

namespace feelbench {

std::optional<int> first_mention(const SourceText& expression, std::string_view name) {
  for (const script::Token& token : script::tokenize(expression)) {
    if (token.kind != script::Token::Kind::word || !token.text.starts_with(name)) continue;
    if (token.text.size() == name.size() || token.text[name.size()] == '.') return token.offset;
  }
  return std::nullopt;
}

}  // namespace feelbench
