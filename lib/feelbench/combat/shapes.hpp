#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "feelbench/geometry/box.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// Forward, up and sideways for a facing. In 2D, up is the normal that does not point down, so a
/// fighter who turns round is mirrored.
using Stance = std::array<Vec3, 3>;
Stance stance_of(double facing, int dims);

constexpr Vec3 to_world(const Stance& stance, Vec3 local) {
  return stance[0] * local.x + stance[1] * local.y + stance[2] * local.z;
}

/// A box that has been turned with its actor.
struct TurnedBox {
  [[nodiscard]] Box bounds() const;
  /// Boundaries included.
  [[nodiscard]] bool meets(const TurnedBox& other) const;
  /// How far along a unit `direction` a ray first touches it; 0 from inside.
  [[nodiscard]] std::optional<double> ray_distance(Vec3 from, Vec3 direction) const;

  Vec3 centre;
  Vec3 half;
  Stance axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

/// A spatial hash of boxes, rebuilt on each frame that needs it, so that a query's cost does not
/// grow with their number. It keeps its working memory in the state.
class BoxHash {
 public:
  void allocate(Layout& layout, std::size_t capacity);
  /// Takes boxes by their index.
  void build(State& state, std::span<const Box> boxes) const;
  /// The side of its cells.
  [[nodiscard]] double cell(const State& state) const { return state[header_].cell; }
  /// The indices, ascending, of those `boxes` that meet `area`. Valid until the next query.
  std::span<const std::uint32_t> query(State& state, std::span<const Box> boxes,
                                       const Box& area) const;

 private:
  struct Header {
    double cell = 0;  ///< 0 if there are too few boxes to be worth hashing.
    std::uint32_t first_large = 0;
  };
  using Cell = std::array<std::int64_t, 3>;
  [[nodiscard]] static Cell cell_of(Vec3 point, double cell);
  [[nodiscard]] std::uint32_t bucket_of(const Cell& cell) const;

  int dims_ = 3;
  Block<Header> header_;
  /// Chains of indices plus 1, ended by 0.
  Block<std::uint32_t> buckets_;
  Block<std::uint32_t> next_;
  Block<Cell> cells_;
  Block<std::uint32_t> found_;
};

}  // namespace feelbench
