#pragma once

#include <vector>

#include "feelbench/reach/old_route.hpp"

namespace feelbench::reach {

enum class Effort : std::uint8_t {
  replays,  ///< Only where an old leg, with its presses moved, arrives.
  searches,
};

/// The landmarks that `old` has visited, and that `other` has too and has not.
std::vector<std::uint32_t> unvisited(const Map& old, const Map& other);
/// The area, with the way there in `old`.
Loss loss_of(const Box& area, const Way& way, const Map& old, const Map& other);

/// Plays a leg of `old` again in `other`, and then searches along it. Returns whether it arrived.
bool seek_along(const Leg& leg, const Map& old, Map& other, Aim aim);
/// Aims searches of `other` at each ledge and landmark that only `old` has. Returns whether any
/// was found.
bool seek_losses(Map& old, Map& other, Effort effort = Effort::searches);
/// Aims a search at each landmark and each top of a solid that has not been reached, or only
/// at those that have a hazard near them.
void seek_prospects(Map& map, bool by_hazards = false);

}  // namespace feelbench::reach
