#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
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
    double slack = 0;         ///< Feet that move more than this off their floor were not on it.
    Vec3 origin{};
    bool floats = false;
  };
  struct Key {
    auto operator<=>(const Key&) const = default;

    std::array<std::int64_t, 3> cell{};
    ShapeId carrier = kNoShape;
  };
  struct Footing {
    Key key;
    Vec3 feet;
    Vec3 normal;  ///< Zero if the mover names no floor.
  };
  struct Patch {
    Box feet;
    Way way;  ///< The earliest found.
  };
  using Entry = std::pair<const Key, Patch>;

  /// Fine enough to tell ledges apart, and so coarse that walking leaves no holes.
  static Scale scale_for(const Subject& subject, const Survey& survey, double search_cell);

  explicit Ground(const Scale& scale) : scale_(scale) {}

  [[nodiscard]] Key key_of(Vec3 feet, ShapeId carrier) const;
  /// Empty in the air.
  [[nodiscard]] std::optional<Footing> footing(const Subject& subject, const State& state) const;
  /// Whether a body stayed on its ground between two steps. One that is caught just under the top
  /// of a one-way ledge, or that grazes a corner, does not.
  [[nodiscard]] bool is_steady(const Footing& before, const Footing& after) const;

  void add(const Key& key, const Patch& patch);
  void add(const Ground& other);
  /// Those within a cell of a patch, which may be of other ground on the same scale.
  [[nodiscard]] std::vector<const Entry*> touching(const Key& key, const Box& feet) const;
  [[nodiscard]] bool has(const Footing& footing) const {
    return !touching(footing.key, {footing.feet, footing.feet}).empty();
  }
  [[nodiscard]] bool has(const Entry& entry) const {
    return !touching(entry.first, entry.second.feet).empty();
  }
  /// Whether known, level ground lies all along the line between two patches.
  [[nodiscard]] bool joins(const Key& from, const Key& to) const;
  /// The part that is not within a cell of any of `other`.
  [[nodiscard]] Ground without(const Ground& other) const;

  [[nodiscard]] const std::map<Key, Patch>& patches() const { return patches_; }
  [[nodiscard]] const Scale& scale() const { return scale_; }

 private:
  Scale scale_;
  std::map<Key, Patch> patches_;
};

/// A connected stretch of ground.
struct Ledge {
  std::vector<const Ground::Entry*> patches;  ///< Row by row.
  Ground::Patch whole;
};

/// The ledges of some ground, from left to right. The ground must outlive them.
class Ledges {
 public:
  explicit Ledges(const Ground& ground);

  [[nodiscard]] const std::vector<Ledge>& all() const { return all_; }
  /// The ledge that has a patch.
  [[nodiscard]] std::optional<std::size_t> of(const Ground::Key& key) const;
  /// The ledge within a cell of a patch of other ground.
  [[nodiscard]] std::optional<std::size_t> beside(const Ground::Key& key, const Box& feet) const;

 private:
  const Ground& ground_;
  std::vector<Ledge> all_;
  std::map<Ground::Key, std::size_t> indices_;
};

}  // namespace feelbench::reach
