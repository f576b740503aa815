#include "feelbench/export/units.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "feelbench/base/maths.hpp"
#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

constexpr std::string_view kMetres = " m metre meter mps ";
constexpr std::string_view kPixels = " px pix pixel pps ";
constexpr std::string_view kCentimetres = " cm centimetre centimeter ";
constexpr std::string_view kOwnLengths = " length unit u uu wu ";
constexpr std::string_view kOtherLengths =
    " tile cell block square hex voxel stud subpixel mm km millimetre millimeter "
    "kilometre kilometer ft foot feet inch inches yd yard mile mph kph kmh ";
constexpr std::string_view kNoLengths =
    " 1 % percent x times ratio factor multiplier share s sec second ms millisecond min minute h "
    "hour hz frame f tick step deg degree \u00B0 rad radian turn rpm kg hp health damage item "
    "order packet b world send interval ";

bool lists_word(std::string_view words, std::string_view word) {
  const auto has = [&](std::string_view form) {
    return words.find(" " + std::string(form) + " ") != std::string_view::npos;
  };
  return has(word) ||
         (word.size() > 2 && word.ends_with('s') && has(word.substr(0, word.size() - 1)));
}

struct UnitFactor {
  std::string word;
  int power = 1;
};

/// "m/s^2", "m/s2", "m s-2" and "m per s squared" all give m and s, with their powers.
std::vector<UnitFactor> factors_of(std::string_view unit) {
  std::string text = lower_case(unit);
  for (const auto& [sign, plain] : {std::pair<std::string_view, std::string_view>{"**", "^"},
                                    {"\u00B9", "1"},
                                    {"\u00B2", "2"},
                                    {"\u00B3", "3"},
                                    {"\u207B", "-"},
                                    {"\u00B7", " "},
                                    {" squared", "2"},
                                    {"/", " per "}}) {
    for (std::size_t at = 0; (at = text.find(sign)) != std::string::npos;)
      text.replace(at, sign.size(), plain);
  }
  std::ranges::replace_if(
      text, [](char c) { return c == '*' || c == '(' || c == ')' || c == '_'; }, ' ');
  std::vector<UnitFactor> factors;
  int side = 1;
  for (const std::string_view part : split(text, ' ')) {
    if (part == "per") side = -1;
    if (part == "per" || part.empty()) continue;
    const std::size_t mark = std::min(part.find_first_of("^-123456789", 1), part.size());
    std::string_view exponent = part.substr(mark);
    if (exponent.starts_with('^')) exponent.remove_prefix(1);
    const std::optional<double> times = exponent.empty() ? 1 : parse_number(exponent);
    factors.push_back({std::string(times ? part.substr(0, mark) : part),
                       side * static_cast<int>(clamp(times.value_or(1), -9, 9))});
  }
  return factors;
}

}  // namespace

std::optional<int> length_power(std::string_view unit) {
  std::optional<int> power;
  for (const UnitFactor& factor : factors_of(unit)) {
    const bool is_length =
        std::ranges::any_of(std::array{kMetres, kPixels, kCentimetres, kOwnLengths, kOtherLengths},
                            [&](std::string_view words) { return lists_word(words, factor.word); });
    if (!is_length && !lists_word(kNoLengths, factor.word)) return std::nullopt;
    power = power.value_or(0) + (is_length ? factor.power : 0);
  }
  return power;
}

bool needs_no_conversion(std::string_view unit, LengthUnit own) {
  return std::ranges::none_of(factors_of(unit), [&](const UnitFactor& factor) {
    return lists_word(kOtherLengths, factor.word) ||
           (own != LengthUnit::m && lists_word(kMetres, factor.word)) ||
           (own != LengthUnit::px && lists_word(kPixels, factor.word)) ||
           (own != LengthUnit::cm && lists_word(kCentimetres, factor.word));
  });
}

}  // namespace feelbench
