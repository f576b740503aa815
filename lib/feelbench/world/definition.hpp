#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "feelbench/base/error.hpp"
#include "feelbench/geometry/box.hpp"

namespace feelbench {

class Grid;

/// A box or, if `points` has any, their convex hull.
struct Outline {
  Box box{};
  std::vector<Vec3> points{};
  Place place{};  ///< For messages about a hull that has no area or volume.
};

/// How a solid or trigger moves: at a steady velocity, or along waypoints.
struct Route {
  enum class Repeat : std::uint8_t { ping_pong, loop, once };

  Vec3 velocity{};
  std::vector<Vec3> waypoints{};  ///< Offsets from where it starts, which is the first stop.
  double speed = 1;
  double wait = 0;  ///< Seconds spent at each stop.
  Repeat repeat = Repeat::ping_pong;

  [[nodiscard]] bool moves() const { return velocity != Vec3{} || !waypoints.empty(); }
};

struct SolidDefinition {
  Outline outline{};
  bool one_way = false;  ///< It stops only what comes down on it from above.
  std::vector<std::string> tags{};
  Route route{};
};

/// Triggers that share a name act as one region.
struct TriggerDefinition {
  std::string name{};
  Outline outline{};
  std::vector<std::string> tags{};
  Route route{};
};

/// A named point, such as a level's spawn. Of several with one name, the first counts.
struct Marker {
  std::string name{};
  Vec3 position{};
};

/// What scenarios and level files say of the world.
struct WorldDefinition {
  int dims = 3;
  std::vector<SolidDefinition> solids{};
  std::vector<TriggerDefinition> triggers{};
  std::vector<Marker> markers{};
  std::shared_ptr<const Grid> grid{};
};

}  // namespace feelbench
