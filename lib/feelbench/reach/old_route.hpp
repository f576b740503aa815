#pragma once

#include <optional>
#include <vector>

#include "feelbench/reach/map.hpp"

namespace feelbench::reach {

/// Something that one map leads to and another does not.
struct Loss {
  Box area;
  Way way;  ///< In the map that has it.
  /// The last stand on that way which the other map has too.
  const Stand* shared = nullptr;
};

/// The part of an old route that goes on from shared ground.
struct Leg {
  const Stand* stand = nullptr;
  Route route{};
  std::vector<Vec3> path{};  ///< The feet in each frame.
  Vec3 takeoff{};
  Box target{};  ///< The first missing ledge that it comes to, or else the loss's area.
  bool lands = false;
};

/// The best try at a leg in the other map.
struct Attempt {
  const Stand* stand = nullptr;
  Route route{};
  std::vector<Vec3> path{};
  Vec3 nearest{};
  double distance = kInfinity;  ///< From the target, at the nearest point.
  double miss = kInfinity;      ///< What a better try makes smaller; 0 if it arrives.
  std::size_t frames = 0;       ///< To where `miss` is least.
};

Leg missing_leg(Map& old, const Loss& loss, const Ledges& missing);
/// Losses that lie beyond the same leg have the same number.
std::uint32_t leg_number(const Chart& chart, const Loss& loss);

/// Plays the leg from the other map's most alike stands, among those that `allows` takes if it is
/// set, and moves its presses while that comes nearer. Empty if the actors' controls differ.
std::optional<Attempt> retry(const Leg& leg, const Map& old, Map& other,
                             const std::function<bool(const Spot&)>& allows = {});

}  // namespace feelbench::reach
