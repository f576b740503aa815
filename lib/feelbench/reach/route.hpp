#pragma once

#include <cstdint>
#include <vector>

namespace feelbench::reach {

/// One action, held for some frames.
struct Stretch {
  std::uint32_t action = 0;
  std::uint32_t frames = 0;
};

using Route = std::vector<Stretch>;

/// How a state was come to.
struct Link {
  std::uint32_t parent = 0;  ///< A node's id. The start, 0, is its own parent.
  Stretch lead{};            ///< Comes first, to let go of a button that is pressed anew.
  Stretch stretch{};
};

/// A way to a place.
struct Way {
  Link link{};
  std::int64_t frame = 0;
  std::int64_t takeoff = 0;  ///< The frame at which it last stood, before it came there.
  std::uint32_t turns = 0;   ///< Changes of input since.
};

}  // namespace feelbench::reach
