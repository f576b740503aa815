#pragma once

#include <cstdint>
#include <string_view>

namespace feelbench {

/// The unit of every length in a scenario.
enum class LengthUnit : std::uint8_t { m, px, cm };

constexpr std::string_view symbol_of(LengthUnit unit) {
  return unit == LengthUnit::px ? "px" : unit == LengthUnit::cm ? "cm" : "m";
}

/// A default that is so many `metres`, or else `pixels`, which have no fixed size.
constexpr double length_in(LengthUnit unit, double metres, double pixels) {
  return unit == LengthUnit::px ? pixels : unit == LengthUnit::cm ? 100 * metres : metres;
}

/// Scales a default that an engine gives in metres. A metre is taken to be 16 px.
constexpr double one_metre(LengthUnit unit) { return length_in(unit, 1, 16); }

}  // namespace feelbench
