#include "feelbench/reach/hazards.hpp"

#include <algorithm>
#include <span>

#include "feelbench/world/levels/conventions.hpp"

namespace feelbench::reach {

bool any_shape_in(const ShapeSet& shapes, const Box& box, FunctionRef<bool(ShapeId)> wanted) {
  const auto is_near = [&](const Box& other) { return other.meets(box); };
  const auto passes = [&](ShapeId id) { return !wanted(id); };
  return shapes.tree().walk(0, 0, 0, is_near, passes) != shapes.tree().end();
}

Hazards::Hazards(const World& world) {
  for (const auto* labels : {&world.tags(), &world.trigger_names()}) {
    for (const std::string& label : *labels) {
      if (levels::names_hazard(label)) labels_.insert(label);
    }
  }
  // A level's own tag comes last, and stands for all of its hazards.
  const auto harmful_tag = [&](const std::vector<std::string>& tags) {
    const auto tag = std::find_if(tags.rbegin(), tags.rend(),
                                  [&](const std::string& name) { return labels_.contains(name); });
    return tag == tags.rend() ? std::string() : *tag;
  };
  for (const TriggerDefinition& trigger : world.definition().triggers) {
    const std::string tag = harmful_tag(trigger.tags);
    if (tag.empty() && !labels_.contains(trigger.name)) continue;
    names_.insert(trigger.name.empty() ? tag : trigger.name);
    regions_.insert(tag.empty() ? trigger.name : tag);
  }
  const std::vector<SolidDefinition>& solids = world.definition().solids;
  for (ShapeId id = 0; id < solids.size(); ++id) {
    const std::string tag = harmful_tag(solids[id].tags);
    if (tag.empty() && (solids[id].name.empty() || !levels::names_hazard(solids[id].name)))
      continue;
    solids_.insert(id);
    if (tag.empty() || regions_.insert(tag).second)
      names_.insert(tag.empty() ? solids[id].name : tag);
  }
  labels_.insert(names_.begin(), names_.end());
}

bool Hazards::any_among(const Contacts& contacts, const ShapeSet& solids) const {
  if (solids_.empty()) return false;
  return std::ranges::any_of(
      std::span(contacts.all).first(contacts.count), [&](const Contact& met) {
        return !is_actor(met.shape) && solids_.contains(whole_of(solids, met.shape));
      });
}

bool Hazards::sought_by(const GoalPart& goal) const {
  return labels_.contains(goal.region) ||
         std::ranges::any_of(goal.parts, [&](const GoalPart& part) { return sought_by(part); });
}

}  // namespace feelbench::reach
