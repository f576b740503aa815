#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/geometry/shape_set.hpp"

namespace feelbench {

class Grid;

/// What a solid's surface does to a rigid body.
struct Material {
  std::optional<double> friction{};  ///< If absent, the engine's usual one.
  double bounciness = 0;
};

struct SolidDefinition {
  Outline outline{};
  bool one_way = false;  ///< It stops only what comes down on it from above.
  std::vector<std::string> tags{};
  Route route{};
  Material material{};
  std::string name{};
  Layers layers = kFirstLayer;
};

/// Triggers that share a name act as one region.
struct TriggerDefinition {
  std::string name{};
  Outline outline{};
  std::vector<std::string> tags{};
  Route route{};
  Layers mask = kFirstLayer;  ///< It notices the bodies on these layers.
};

/// A named point, such as a level's spawn. Of several with one name, the first counts.
struct Marker {
  std::string name{};
  Vec3 position{};
  std::optional<Box> extent{};  ///< Of the level's object, if it has a size.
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
