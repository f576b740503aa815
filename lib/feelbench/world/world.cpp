#include "feelbench/world/world.hpp"

#include <set>
#include <utility>

namespace feelbench {

World::World(WorldDefinition definition) : definition_(std::move(definition)) {
  const auto cover = [&](const Box& box) { bounds_ = bounds_ ? bounds_->joined(box) : box; };
  const auto cover_outline = [&](const Outline& outline) {
    if (outline.points.empty()) cover(outline.box);
    for (const Vec3 point : outline.points) cover({point, point});
  };
  for (const SolidDefinition& solid : definition_.solids) cover_outline(solid.outline);
  for (const TriggerDefinition& trigger : definition_.triggers) cover_outline(trigger.outline);
}

std::optional<Vec3> World::find_marker(std::string_view name) const {
  for (const Marker& marker : definition_.markers) {
    if (marker.name == name) return marker.position;
  }
  return std::nullopt;
}

std::vector<std::string> World::marker_names() const {
  std::set<std::string> names;
  for (const Marker& marker : definition_.markers) names.insert(marker.name);
  return {names.begin(), names.end()};
}

}  // namespace feelbench
