#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "feelbench/geometry/box.hpp"

namespace feelbench {

/// A bounding volume hierarchy, laid out depth first so that a walk needs no stack and can be
/// resumed. Boxes may drift at steady velocities.
class BoxTree {
 public:
  struct Item {
    Box box;
    Vec3 drift;
    std::uint32_t id = 0;
  };

  BoxTree() = default;
  explicit BoxTree(std::vector<Item> items);

  /// The cursor of a finished walk.
  [[nodiscard]] std::uint32_t end() const { return static_cast<std::uint32_t>(nodes_.size()); }

  /// From `cursor` on, calls `visit(id)` for the items whose boxes `accepts` takes, at any time
  /// from `begin` to `until`. If `visit` returns false, the result resumes at that item.
  template <class Accepts, class Visit>
  std::uint32_t walk(std::uint32_t cursor, double begin, double until, const Accepts& accepts,
                     const Visit& visit) const {
    const std::uint32_t last = end();
    while (cursor < last) {
      const Node& node = nodes_[cursor];
      if (!(node.drift == kNone ? accepts(node.box) : accepts(drifted(node, begin, until)))) {
        cursor = node.after;
      } else if (node.id == kNone || visit(node.id)) {
        ++cursor;
      } else {
        break;
      }
    }
    return cursor;
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Node {
    Box box;
    std::uint32_t after = 0;      ///< The first node outside this one.
    std::uint32_t id = kNone;     ///< Set in leaves.
    std::uint32_t drift = kNone;  ///< In `drifts_`, if anything inside drifts.
  };

  void add_nodes(std::span<Item> items);
  [[nodiscard]] Box drifted(const Node& node, double begin, double until) const;

  std::vector<Node> nodes_;
  std::vector<Box> drifts_;  ///< Bounds on velocities.
};

}  // namespace feelbench
