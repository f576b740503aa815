#pragma once

#include <optional>
#include <span>
#include <vector>

#include "feelbench/reach/chart.hpp"
#include "feelbench/reach/seen.hpp"
#include "feelbench/reach/shortfall.hpp"
#include "feelbench/reach/trail.hpp"

namespace feelbench::reach {

/// A state that waits to be played on from.
struct Node {
  enum class Kind : std::uint8_t {
    best,   ///< It was the first or the best in its cell.
    odd,    ///< It was kept for a passing value, or as a start.
    brink,  ///< On the last frame for a jump off an edge, which counts as ground.
  };

  Way way{};
  Spot from{};  ///< Where it last stood.
  bool stands = false;
  bool is_detail = false;   ///< It is in open air, and not the best of a wider cell.
  bool is_in_leap = false;  ///< Its action has been followed on from here.
  Vec3 pos{};
  std::uint32_t id = 0;
  Kind kind = Kind::odd;
  double priority = 0;
  std::uint64_t cell = 0;
  Merits merits{};
  Shortfall shortfall{};
  Packed state{};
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
    Vec3 vel;
  };

  Findings findings;
  std::vector<Child> children{};
  std::optional<Approach> arrival{};
  Approach nearest{};
  std::int64_t frames = 0;
};

/// All that one pass shares between threads. None of it changes while they work.
struct Pass {
  [[nodiscard]] Shortfall shortfall(State& state) const {
    if (!chart.is_map) return gauge.measure(state);
    return {.gap = target ? target->way_left(state.get(subject.actor->body.pos)) : 0};
  }

  const Subject& subject;
  const Survey& survey;
  const GoalGauge& gauge;
  const Cells& cells;
  const Seen& seen;
  const Chart& chart;
  const Resolution& resolution;
  std::span<const Box> windows;        ///< If there are any, play that leaves them ends.
  const std::optional<Trail>& target;  ///< What a pass over a map makes for.
};

/// Tries input from each node.
Harvest expand(const Pass& pass, std::span<const Node> nodes);
/// Holds one stretch from a node. The one child is its end, unless play ends before.
Harvest replay(const Pass& pass, const Node& node, const Stretch& stretch);

}  // namespace feelbench::reach
