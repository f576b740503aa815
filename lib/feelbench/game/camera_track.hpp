#pragma once

#include <cstdint>
#include <vector>

#include "feelbench/cameras/recorded_view.hpp"
#include "feelbench/game/game.hpp"

namespace feelbench {

/// What a game's camera showed in each row, with what our measures need to know of its aims. It is
/// taken to be where it wants to be in the row `at_rest`. A row with no camera keeps the view
/// before it, or `first`.
std::vector<RecordedView> track_camera(const std::vector<GameRow>& rows, CameraView first,
                                       std::int64_t at_rest);

}  // namespace feelbench
