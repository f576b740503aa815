#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "feelbench/kernel/builder.hpp"
#include "feelbench/motion/collider.hpp"

namespace feelbench::learning {

/// The cells around an actor, each 1 if it holds a solid, or whatever else is asked for.
class Tiles {
 public:
  void declare(Fields& tiles);
  void link(Builder& builder, const Actor& actor);

  /// As "tiles[-1,2]", by a cell's offset from the actor's, in the order in which `read` writes.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::size_t size() const;
  /// From left to right; then from top to bottom; then, in 3D, from far to near.
  void read(const State& state, std::span<float> cells) const;

 private:
  using Index = std::array<int, 3>;

  /// `corner` is the lowest corner of the window.
  template <class Worth>
  void mark(const ShapeSet& shapes, Ticks time, Vec3 corner, const Worth& worth,
            std::span<float> cells) const;

  Index counts_{1, 1, 1};
  std::optional<double> side_;
  SourceText of_;

  const World* world_ = nullptr;
  const Collider* collider_ = nullptr;
  VecSlot pos_;
  Vec3 origin_;
  Vec3 cell_;
  Tags tag_ = 0;
  std::size_t trigger_ = 0;  ///< An index in the world's trigger names, or one past them.
};

}  // namespace feelbench::learning
