#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "feelbench/geometry/box.hpp"
#include "feelbench/state/layout.hpp"

namespace feelbench {

/// A spatial hash of boxes, rebuilt on each frame that needs it, so that a query's cost does not
/// grow with their number. It keeps its working memory in the state.
class BoxHash {
 public:
  void allocate(Layout& layout, std::size_t capacity);
  /// Takes boxes by their index.
  void build(State& state, std::span<const Box> boxes) const;
  /// Files one box again, after it has moved or changed its size.
  void update(State& state, std::span<const Box> boxes, std::uint32_t index) const;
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
