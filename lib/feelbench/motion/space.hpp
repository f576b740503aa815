#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/geometry/shape_queries.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {

struct PhysicsBody;

/// All that a body can meet: the world's solids, and the solid actors.
class Space {
 public:
  Space(const World& level, Layout& layout, std::size_t solid_actors);

  /// In the order of their bits: the world's, and then the actors'.
  [[nodiscard]] const std::vector<std::string>& tags() const { return tags_; }
  Tags add_tag(const SourceText& name);
  /// Fails, with the nearest tag, if nothing has it.
  [[nodiscard]] Tags tag(const SourceText& name) const;
  /// 0 if nothing has it.
  [[nodiscard]] Tags find_tag(std::string_view name) const;
  [[nodiscard]] Tags tags_of(ShapeId id) const {
    return is_actor(id) ? crowd->member(id).tags : world.solids()[index_of(id)].tags;
  }

  /// The number by which scripts know a solid or an actor; 0 for none.
  [[nodiscard]] double collider_of(ShapeId id) const;
  /// `kNoShape` if the number stands for nothing.
  [[nodiscard]] ShapeId shape_of(double collider) const;

  /// For a shape that is no body. All such share one memory.
  [[nodiscard]] BroadPhase probe(Layout& layout, const Onlooker& onlooker);

  const World& world;
  std::optional<Crowd> crowd;               ///< Absent if no actor is solid.
  std::vector<const PhysicsBody*> members;  ///< Of the crowd.
  bool any_pushable = false;
  /// The index, plus 1, of the actor that is being run again in the past; else 0.
  Slot rerunning = 0;

 private:
  std::vector<std::string> tags_;
  std::optional<BroadPhase> probe_;
};

}  // namespace feelbench
