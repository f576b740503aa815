#include "feelbench/world/world.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "feelbench/geometry/narrow_phase.hpp"

namespace feelbench {
namespace {

/// A ray is this wide, so that it cannot slip down a seam, and lies this far above its line, so
/// that it can run along a floor of tiles.
constexpr double kRayWidth = 1e-9;

/// Whether a line comes near a box before `limit`, a fraction of `offset`.
bool passes_near(const Box& box, Vec3 from, Vec3 offset, double limit, double spare) {
  double enters = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.min[axis] - spare - from[axis];
    const double high = box.max[axis] + spare - from[axis];
    if (offset[axis] == 0) {
      if (low > 0 || high < 0) return false;
      continue;
    }
    enters = std::max(enters, (offset[axis] > 0 ? low : high) / offset[axis]);
    limit = std::min(limit, (offset[axis] > 0 ? high : low) / offset[axis]);
  }
  return enters <= limit;
}

}  // namespace

World::World(WorldDefinition definition)
    : definition_(std::move(definition)), solids_(definition_.dims), triggers_(definition_.dims) {
  for (const SolidDefinition& solid : definition_.solids) {
    const Tags tags = tags_of(solid.tags, solid.outline.place) | (solid.one_way ? kOneWayTag : 0);
    solids_.add(solid.outline, tags, solid.route, solid.layers);
  }
  std::set<std::string> names;
  for (const TriggerDefinition& trigger : definition_.triggers) {
    triggers_.add(trigger.outline, tags_of(trigger.tags, trigger.outline.place), trigger.route,
                  trigger.mask);
    names.insert(trigger.name);
  }
  trigger_names_.assign(names.begin(), names.end());
  for (const TriggerDefinition& trigger : definition_.triggers) {
    const auto name = std::lower_bound(trigger_names_.begin(), trigger_names_.end(), trigger.name);
    name_of_.push_back(static_cast<std::uint32_t>(name - trigger_names_.begin()));
  }
  for (ShapeSet* shapes : {&solids_, &triggers_}) {
    shapes->build_index();
    for (ShapeId id = 0; id < shapes->size(); ++id) {
      bounds_ = bounds_.value_or((*shapes)[id].bounds).joined((*shapes)[id].bounds);
    }
  }
  if (bounds_ && dims() == 2) bounds_->min.z = bounds_->max.z = 0;
}

Tags World::tags_of(const std::vector<std::string>& names, const Place& place) {
  Tags tags = 0;
  for (const std::string& name : names) {
    const auto bit = std::find(tags_.begin(), tags_.end(), name) - tags_.begin();
    if (bit == kMostTags) fail(place, "the tag '{}' is over the limit of {} tags", name, kMostTags);
    if (bit == std::ssize(tags_)) tags_.push_back(name);
    tags |= Tags{1} << bit;
  }
  return tags;
}

Tags World::find_tag(std::string_view name) const {
  const auto bit = std::find(tags_.begin(), tags_.end(), name) - tags_.begin();
  return bit < std::ssize(tags_) ? Tags{1} << bit : 0;
}

Tags World::tag(const SourceText& name) const {
  const Tags bit = find_tag(name.text);
  if (bit == 0)
    fail(name.place, "nothing has the tag '{}'{}", name.text, suggest(name.text, tags_));
  return bit;
}

std::optional<RayHit> World::raycast(Vec3 from, Vec3 offset, Ticks time, Tags ignored, double pixel,
                                     Layers mask, bool any_side) const {
  // Only across the ray, so that distances stay exact.
  const BodyShape ray{{offset.x == 0 ? kRayWidth : 0, 0, offset.z == 0 ? kRayWidth : 0},
                      0,
                      offset.y == 0 ? kRayWidth : 0};
  Hit best;
  double limit = 1;
  const auto test = [&](ShapeId id) {
    if ((solids_[id].tags & ignored) != 0 || (solids_[id].layers & mask) == 0) return true;
    const Obstacle obstacle = make_obstacle(solids_[id], id, ray, solids_.offset(id, time, pixel));
    const Hit hit = sweep_against(solids_, obstacle, ray, from, offset, limit);
    if (!hit.found() || hit.inside || (obstacle.one_way && !any_side && hit.normal.y <= 0))
      return true;
    if (std::pair(hit.fraction, id) < std::pair(best.fraction, best.shape)) best = hit;
    limit = best.fraction;
    return true;
  };
  const double spare = pixel + 1e-5;
  const Box around = Box{from, from}.joined({from + offset, from + offset}).grown(spare);
  const auto accepts = [&](const Box& box) {
    return box.meets(around) && passes_near(box, from, offset, limit, spare);
  };
  solids_.tree().walk(0, to_seconds(time), to_seconds(time), accepts, test);
  if (!best.found()) return std::nullopt;
  return RayHit{best.fraction * length(offset), from + offset * best.fraction, best.normal,
                best.shape};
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
