#pragma once

#include <optional>
#include <vector>

#include "feelbench/reach/cells.hpp"
#include "feelbench/reach/ground.hpp"
#include "feelbench/reach/packer.hpp"
#include "feelbench/reach/shortfall.hpp"

namespace feelbench::reach {

/// How a state was come to.
struct Link {
  std::uint32_t parent = 0;  ///< A node's id. The start, 0, is its own parent.
  Stretch stretch;
};

/// A state that waits to be played on from.
struct Node {
  /// A leap is an action held from the ground on. Each is followed until it lands, new or not,
  /// since a slightly weaker one may have taken its cells.
  enum class Kind : std::uint8_t {
    plain,
    brink,  ///< On the last frame for a jump off an edge, which counts as ground.
    leaping,
    coasting,  ///< In a leap, and nothing new: no other action is tried.
  };

  Link link;
  std::uint32_t id = 0;
  Kind kind = Kind::plain;
  std::int64_t frame = 0;
  double priority = 0;
  std::uint64_t cell = 0;
  Shortfall shortfall;
  Packed state;
};

/// Where the actor was, on the way to a goal.
struct Approach {
  Shortfall shortfall{.unmet = 1 << 30};
  std::int64_t frame = 0;
  Vec3 position{};
  Link link{};
};

/// What playing on from some nodes gave.
struct Harvest {
  struct Child {
    Node node;
    Signature signature;
  };

  std::vector<Child> children{};
  std::optional<Approach> arrival{};
  Approach nearest{};
  std::optional<Ground> ground{};
  std::int64_t frames = 0;
};

/// All that one pass shares between threads. None of it changes while they work.
struct Pass {
  const Subject& subject;
  const Survey& survey;
  const GoalGauge& gauge;
  const Cells& cells;
  const Seen& seen;
  int hold = 1;
  const Ground* ground = nullptr;  ///< If a map is wanted.
};

/// Tries every action from each node.
Harvest expand(const Pass& pass, std::span<const Node> nodes);

}  // namespace feelbench::reach
