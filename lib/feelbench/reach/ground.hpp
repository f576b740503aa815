#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <vector>

#include "feelbench/geometry/shape_set.hpp"
#include "feelbench/reach/survey.hpp"

namespace feelbench::reach {

/// Where an actor has stood or, if it floats, been. Feet on a moving solid are placed as that solid
/// starts.
class Ground {
 public:
  struct Scale {
    double size = 1;
    double step = kInfinity;  ///< A difference in height that parts two ledges.
    Vec3 origin{};
    bool floats = false;
  };
  /// Fine enough to tell ledges apart, and so coarse that walking leaves no holes.
  static Scale scale_for(const Subject& subject, const Survey& survey, double search_cell);

  explicit Ground(const Scale& scale) : scale_(scale) {}
  Ground(const Ground&) = delete;
  Ground& operator=(const Ground&) = delete;
  Ground(Ground&&) = default;
  Ground& operator=(Ground&&) = default;

  void note(const Subject& subject, const State& state);
  /// The order of these calls changes nothing.
  void add(const Ground& other);
  /// The part that is not within a cell of any of `other`.
  [[nodiscard]] Ground without(const Ground& other) const;
  /// A list of the connected stretches, from left to right.
  [[nodiscard]] Json ledges(int dims) const;

  [[nodiscard]] const Scale& scale() const { return scale_; }
  [[nodiscard]] std::size_t bytes() const { return patches_.size() * 128; }

 private:
  struct Key {
    auto operator<=>(const Key&) const = default;

    std::array<std::int64_t, 3> cell{};
    ShapeId carrier = kNoShape;
  };
  struct Patch {
    Box feet;
    std::int64_t frame = 0;  ///< The earliest found.
  };
  using Entry = std::pair<const Key, Patch>;

  Entry& join(const Key& key, const Patch& patch);
  [[nodiscard]] std::vector<const Entry*> touching(const Entry& entry) const;
  [[nodiscard]] Json describe(std::vector<const Entry*> ledge, int dims) const;

  Scale scale_;
  std::map<Key, Patch> patches_;
  Entry* last_ = nullptr;
};

}  // namespace feelbench::reach
