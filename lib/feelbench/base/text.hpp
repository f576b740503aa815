#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace feelbench {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Lines ending in LF, CRLF or CR, without their endings.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// A finite number that fills the whole text, bar surrounding spaces.
std::optional<double> parse_number(std::string_view text);
/// Appends the shortest digits that read back to the same bits; -0 is written as 0.
void append_number(std::string& out, double number);

/// Whether scripts can write it as one word: letters, digits and underscores, no leading digit.
bool is_identifier(std::string_view name);
/// `*` stands for any run of characters, and `?` for one.
bool matches_pattern(std::string_view text, std::string_view pattern);

}  // namespace feelbench
