#pragma once

#include "feelbench/world/levels/roles.hpp"

namespace feelbench::levels {

/// Whether it is called a slope and blocks, but neither the level nor the scenario draws it.
bool is_shapeless_slope(const Element& element, const Role& role);

/// Shapes the slope tiles whose properties give a height for each side, as `slope = 0_1` does, or
/// `LeftTop` and `RightTop`. Games count those from the top or the bottom, in pixels or in cells,
/// so a reading is taken only if it alone makes the slopes meet the ground beside them.
void infer_slopes(const Level& level, Roles& roles, const Place& place);

}  // namespace feelbench::levels
