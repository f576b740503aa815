#include "feelbench/geometry/box_tree.hpp"

#include <algorithm>
#include <utility>

namespace feelbench {
namespace {

using TreeItems = std::span<BoxTree::Item>;

/// Moves the items that `first` takes to the front; 0 if that divides nothing.
template <class First>
std::size_t divide_by(TreeItems items, const First& first) {
  const auto count =
      static_cast<std::size_t>(std::partition(items.begin(), items.end(), first) - items.begin());
  return count == items.size() ? 0 : count;
}

/// Splits the items in two, and returns the size of the first part. Which item goes where follows
/// from the items alone, so every standard library builds the same tree.
std::size_t divide(TreeItems items, const Box& bounds) {
  const auto drifts = [](const BoxTree::Item& item) { return item.drift != Vec3{}; };
  if (const std::size_t count = divide_by(items, drifts)) return count;

  Box centres{items.front().box.centre(), items.front().box.centre()};
  for (const BoxTree::Item& item : items) {
    centres = centres.joined({item.box.centre(), item.box.centre()});
  }
  const Vec3 spread = centres.size();
  const int axis = spread.x >= spread.y && spread.x >= spread.z ? 0 : spread.y >= spread.z ? 1 : 2;

  // Floors and outer walls would widen every node down to their leaves.
  const double wide = bounds.size()[axis] * 0.75;
  const auto spans = [&](const BoxTree::Item& item) { return item.box.size()[axis] > wide; };
  if (const std::size_t count = divide_by(items, spans)) return count;

  const std::size_t half = items.size() / 2;
  std::nth_element(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(half), items.end(),
                   [&](const BoxTree::Item& a, const BoxTree::Item& b) {
                     return std::pair(a.box.min[axis] + a.box.max[axis], a.id) <
                            std::pair(b.box.min[axis] + b.box.max[axis], b.id);
                   });
  return half;
}

}  // namespace

BoxTree::BoxTree(std::vector<Item> items) {
  nodes_.reserve(2 * items.size());
  if (!items.empty()) add_nodes(items);
}

void BoxTree::add_nodes(std::span<Item> items) {
  Node node{items.front().box};
  Box velocities{items.front().drift, items.front().drift};
  for (const Item& item : items) {
    node.box = node.box.joined(item.box);
    velocities = velocities.joined({item.drift, item.drift});
  }
  if (velocities != Box{}) {
    node.drift = static_cast<std::uint32_t>(drifts_.size());
    drifts_.push_back(velocities);
  }
  if (items.size() == 1) node.id = items.front().id;
  const std::size_t index = nodes_.size();
  nodes_.push_back(node);
  if (items.size() > 1) {
    const std::size_t count = divide(items, node.box);
    add_nodes(items.first(count));
    add_nodes(items.subspan(count));
  }
  nodes_[index].after = end();
}

Box BoxTree::drifted(const Node& node, double begin, double until) const {
  const Box& velocities = drifts_[node.drift];
  return {node.box.min + lowest_parts(velocities.min * begin, velocities.min * until),
          node.box.max + highest_parts(velocities.max * begin, velocities.max * until)};
}

}  // namespace feelbench
