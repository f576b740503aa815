#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "feelbench/reach/hazards.hpp"

namespace feelbench {
struct Actor;
}

namespace feelbench::reach {

/// The level's markers and triggers, as places that a body can come to.
class Landmarks {
 public:
  /// A marker, or the triggers of one name.
  struct Entry {
    std::string name;
    Box area;
  };

  Landmarks() = default;
  /// `wanted` has the patterns of the names to list.
  Landmarks(const World& world, const Actor& actor, const Hazards& hazards,
            const std::vector<SourceText>& wanted);

  /// Those that a report lists: no hazards and no ladders.
  [[nodiscard]] const std::vector<Entry>& listed() const { return listed_; }
  [[nodiscard]] std::optional<std::uint32_t> index_of(std::string_view name) const;
  /// Puts the indices of the listed ones that the body meets in `met`. Returns a number that
  /// stands for the triggers that it is in, which is 0 for none.
  std::uint64_t find(const State& state, std::vector<std::uint32_t>& met) const;
  /// Whether the body is at a ladder and, if `area` is given, at one that meets that too.
  [[nodiscard]] bool is_on_ladder(const State& state, const std::optional<Box>& area = {}) const;

 private:
  [[nodiscard]] bool is_ladder(ShapeId trigger) const;

  static constexpr std::uint32_t kUnlisted = UINT32_MAX;

  const World* world_ = nullptr;
  const Collider* collider_ = nullptr;
  VecSlot pos_;
  std::vector<Entry> listed_;
  BoxTree markers_;
  std::vector<std::uint32_t> entries_;  ///< By trigger name.
};

}  // namespace feelbench::reach
