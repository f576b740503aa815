#pragma once

#include <string_view>

namespace feelbench {

/// The offset of the first byte that is no part of a UTF-8 character, or `npos`.
std::size_t find_non_utf8(std::string_view text);

/// What word processors and web pages put in place of a plain character, and how to mend it, if
/// `text` starts with such a thing; else empty.
std::string_view describe_lookalike(std::string_view text);

}  // namespace feelbench
