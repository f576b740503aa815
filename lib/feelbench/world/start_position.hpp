#pragma once

#include <optional>
#include <string>

#include "feelbench/world/definition.hpp"

// Where a character can start in a 2D world.

namespace feelbench {

struct StartQuery {
  Box area;         ///< Where to look.
  double cell = 1;  ///< How far apart the places tried are.
  Vec3 body;        ///< The size of a box around the body.
  /// The room wanted above its head, if it is to stand on ground. Empty in a view from above.
  std::optional<double> headroom;
};

struct StartPosition {
  Vec3 feet;
  std::string marker{};  ///< The one that it is nearest to, if the world has one for a start.
  bool is_at_marker = false;
  bool has_headroom = false;
  int heading = 1;  ///< -1 if there is more room to the left.
};

/// The marker whose name most says that the player starts there, or null.
const Marker* start_marker(const WorldDefinition& world);

/// The place nearest to a marker such as "Player" or "spawn", or else to the left of the area, that
/// is clear of solids and hazards. If that lacks headroom, it is the nearest that has some and
/// can be walked to. Empty if no place is clear.
std::optional<StartPosition> find_start(const WorldDefinition& world, const StartQuery& query);

}  // namespace feelbench
