#pragma once

#include <optional>
#include <string>
#include <vector>

#include "feelbench/reach/map.hpp"

namespace feelbench::reach {

/// The change of input on a route that allows the fewest frames.
struct Tightest {
  std::uint32_t frames = 0;
  std::vector<std::string> inputs{};
  Vec3 position{};
};

/// A window of this many seconds counts as no demand at all.
inline constexpr double kEasyWindow = 0.25;

/// For each landmark, on the easiest route found. Empty if it is not visited, or all is easy.
std::vector<std::optional<Tightest>> find_tightest(Map& map);

}  // namespace feelbench::reach
