#pragma once

#include <set>
#include <string>
#include <vector>

#include "feelbench/measures/goal.hpp"
#include "feelbench/motion/collider.hpp"

namespace feelbench::reach {

/// Whether `wanted` takes any of the shapes whose bounds, as they start, meet a box.
bool any_shape_in(const ShapeSet& shapes, const Box& box, FunctionRef<bool(ShapeId)> wanted);

/// The triggers and solids whose names or tags say that they do harm.
class Hazards {
 public:
  Hazards() = default;
  explicit Hazards(const World& world);

  /// What the level calls them.
  [[nodiscard]] const std::set<std::string>& names() const { return names_; }
  /// Few names and tags that cover them, for `overlaps`.
  [[nodiscard]] const std::set<std::string>& regions() const { return regions_; }
  /// Whether a move met a harmful solid, which a body stops short of overlapping.
  [[nodiscard]] bool any_among(const Contacts& contacts, const ShapeSet& solids) const;
  /// Whether the goal is to overlap or touch one.
  [[nodiscard]] bool sought_by(const GoalPart& goal) const;

 private:
  std::set<std::string> names_;
  std::set<std::string> regions_;
  std::set<std::string> labels_;  ///< Every name and tag that means nothing but hazards.
  std::set<ShapeId> solids_;
};

}  // namespace feelbench::reach
