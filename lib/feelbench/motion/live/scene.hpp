#pragma once

#include <deque>
#include <vector>

#include "feelbench/base/function_ref.hpp"
#include "feelbench/motion/live/collider.hpp"

namespace feelbench::live {

/// Colliders that a running program makes, moves and removes as it likes, where a `World` is fixed
/// at load.
class LiveScene {
 public:
  explicit LiveScene(int dims) : dims_(dims) {}

  [[nodiscard]] int dims() const { return dims_; }
  /// Ids count up from 0. A collider starts with no shape, and switched off.
  ColliderId add();
  [[nodiscard]] const LiveCollider& operator[](ColliderId id) const;
  /// Gives a collider whose shapes or state are about to change.
  LiveCollider& change(ColliderId id);
  void set_ignored(ColliderId a, ColliderId b, bool ignored);

  /// In the order of their ids: those on the layers of `mask` whose bounds meet `area`. Valid until
  /// the next call.
  const std::vector<ColliderId>& around(const Box& area, Layers mask);
  /// Whether the two are kept apart, by their body or by `set_ignored`.
  [[nodiscard]] bool never_meet(ColliderId a, ColliderId b) const;

  /// Each collider that `form` meets on its way, the nearest first.
  std::vector<Meeting> cast(const ConvexForm& form, Vec3 from, Vec3 direction, double range,
                            Layers mask);
  /// Each collider whose gap from `form` is at most `within`.
  std::vector<Meeting> overlap(const ConvexForm& form, Vec3 at, double within, Layers mask);
  /// As those, for all the shapes of a collider, and only against what it can meet.
  std::vector<Meeting> cast(ColliderId id, Vec3 direction, double range, Layers mask);
  std::vector<Meeting> overlap(ColliderId id, double within, Layers mask);

 private:
  enum class Place : std::uint8_t { fresh, in_tree, loose, gone };

  void index_fresh_colliders();
  std::vector<Meeting> nearest_for_each(
      ColliderId id, FunctionRef<std::vector<Meeting>(const ConvexForm&, Vec3 at)> ask);

  int dims_;
  std::deque<LiveCollider> colliders_;
  std::vector<Place> places_;
  /// A collider that has changed once is likely to again, so it never goes back into the tree.
  BoxTree tree_;
  std::vector<ColliderId> outside_tree_;
  std::size_t fresh_ = 0;
  std::vector<ColliderId> found_;
};

}  // namespace feelbench::live
