#include "feelbench/base/utf8.hpp"

#include <array>
#include <bit>
#include <utility>

namespace feelbench {

std::size_t find_non_utf8(std::string_view text) {
  constexpr std::array<unsigned, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto lead = static_cast<unsigned char>(text[at]);
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) continue;
    if (length == 1 || length > 4 || length > text.size() - at) return at;
    unsigned code = lead & (0x7FU >> length);
    for (const char letter : text.substr(at + 1, length - 1)) {
      const auto byte = static_cast<unsigned char>(letter);
      if (std::countl_one(byte) != 1) return at;
      code = (code << 6U) | (byte & 0x3FU);
    }
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    if (code < kLeastOfLength[length] || code > 0x10FFFF || surrogate) return at;
    at += length - 1;
  }
  return std::string_view::npos;
}

std::string_view describe_lookalike(std::string_view text) {
  constexpr std::string_view kQuote = "this is a curly quote; type a straight one";
  constexpr std::string_view kDash = "this is a typographic dash; type a plain '-'";
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kLookalikes{{
      {"\u00A0", "this is a no-break space; type a plain one"},
      {"\u200B", "there is an invisible character here; delete it"},
      {"\u2018", kQuote},
      {"\u2019", kQuote},
      {"\u201C", kQuote},
      {"\u201D", kQuote},
      {"\u2013", kDash},
      {"\u2212", kDash},
  }};
  for (const auto& [letter, cause] : kLookalikes) {
    if (text.starts_with(letter)) return cause;
  }
  return {};
}

}  // namespace feelbench
