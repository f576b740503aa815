#pragma once

#include <optional>
#include <string_view>

#include "feelbench/base/length_unit.hpp"

namespace feelbench {

/// The power of length in a unit: 1 for "m/s^2" or "tiles/s", 0 for "s", -1 for "1/px". None if
/// the unit is empty, or has a word that is not known.
std::optional<int> length_power(std::string_view unit);

/// Whether it is in the scenario's own length, or has none. Scripts may have to convert any other,
/// as in `speed * tile_size`, and then only one of the factors scales.
bool needs_no_conversion(std::string_view unit, LengthUnit own);

}  // namespace feelbench
