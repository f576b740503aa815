#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "feelbench/base/cache.hpp"
#include "feelbench/base/time.hpp"
#include "feelbench/geometry/shape_set.hpp"
#include "feelbench/world/definition.hpp"

namespace feelbench {

/// Where a ray meets a solid.
struct RayHit {
  double distance = 0;
  Vec3 point;
  Vec3 normal;
  ShapeId solid = kNoShape;
};

/// The level: solids, triggers, markers and the grid. It never changes, so runs share it; where a
/// moving solid stands follows from the time alone.
class World {
 public:
  explicit World(WorldDefinition definition);

  [[nodiscard]] int dims() const { return definition_.dims; }
  [[nodiscard]] const WorldDefinition& definition() const { return definition_; }
  /// Null if the scenario has none.
  [[nodiscard]] const Grid* grid() const { return definition_.grid.get(); }
  /// Around the solids and triggers as they start; absent if there are none.
  [[nodiscard]] const std::optional<Box>& bounds() const { return bounds_; }

  [[nodiscard]] std::optional<Vec3> find_marker(std::string_view name) const;
  /// Sorted, each once.
  [[nodiscard]] std::vector<std::string> marker_names() const;

  [[nodiscard]] const ShapeSet& solids() const { return solids_; }
  [[nodiscard]] const ShapeSet& triggers() const { return triggers_; }
  /// In the order of their bits.
  [[nodiscard]] const std::vector<std::string>& tags() const { return tags_; }
  /// Fails, with the nearest tag, if nothing has it.
  [[nodiscard]] Tags tag(const SourceText& name) const;
  /// 0 if nothing has it.
  [[nodiscard]] Tags find_tag(std::string_view name) const;
  /// Sorted, each once.
  [[nodiscard]] const std::vector<std::string>& trigger_names() const { return trigger_names_; }
  /// An index in `trigger_names`.
  [[nodiscard]] std::uint32_t name_of(ShapeId trigger) const { return name_of_[trigger]; }

  /// The first solid between `from` and `from + offset`, as solids stand at `time`. A ray passes
  /// out of a solid that it starts in, and meets a one-way solid only from above or `any_side`.
  /// Moving solids stand on multiples of `pixel`, unless that is 0. Never allocates.
  [[nodiscard]] std::optional<RayHit> raycast(Vec3 from, Vec3 offset, Ticks time, Tags ignored = 0,
                                              double pixel = 0, Layers mask = kAllLayers,
                                              bool any_side = false) const;

  /// For what is worked out from the world, since a sweep builds many models on one.
  [[nodiscard]] const Cache& cache() const { return cache_; }

 private:
  Tags tags_of(const std::vector<std::string>& names, const Place& place);

  WorldDefinition definition_;
  ShapeSet solids_;
  ShapeSet triggers_;
  std::vector<std::string> tags_{"one_way"};
  std::vector<std::string> trigger_names_;
  std::vector<std::uint32_t> name_of_;
  std::optional<Box> bounds_;
  Cache cache_;
};

}  // namespace feelbench
