#include "feelbench/motion/space.hpp"

#include <algorithm>
#include <cmath>

namespace feelbench {

Space::Space(const World& level, Layout& layout, std::size_t solid_actors)
    : world(level), tags_(level.tags()) {
  if (solid_actors == 0) return;
  crowd.emplace().allocate(layout, solid_actors);
  rerunning = layout.scratch();
}

Tags Space::add_tag(const SourceText& name) {
  if (find_tag(name.text) == 0) {
    if (tags_.size() == kMostTags)
      fail(name.place, "the tag '{}' is over the limit of {} tags", name.text, kMostTags);
    tags_.push_back(name.text);
  }
  return find_tag(name.text);
}

Tags Space::find_tag(std::string_view name) const {
  const auto bit = std::ranges::find(tags_, name) - tags_.begin();
  return bit < std::ssize(tags_) ? Tags{1} << bit : 0;
}

Tags Space::tag(const SourceText& name) const {
  const Tags bit = find_tag(name.text);
  if (bit == 0)
    fail(name.place, "nothing has the tag '{}'{}", name.text, suggest(name.text, tags_));
  return bit;
}

double Space::collider_of(ShapeId id) const {
  if (id == kNoShape) return 0;
  return is_actor(id) ? -1.0 - index_of(id) : 1.0 + whole_of(world.solids(), id);
}

ShapeId Space::shape_of(double collider) const {
  const double index = std::abs(collider) - 1;
  const std::size_t count = collider > 0 ? world.solids().size() : members.size();
  if (index < 0 || index != std::floor(index) || index >= static_cast<double>(count))
    return kNoShape;
  return static_cast<ShapeId>(index) | (collider > 0 ? 0 : kActorBit);
}

BroadPhase Space::probe(Layout& layout, const Onlooker& onlooker) {
  if (!probe_) probe_ = BroadPhase::allocate(layout, world.solids(), {}, crowd ? &*crowd : nullptr);
  BroadPhase made = *probe_;
  made.onlooker = onlooker;
  return made;
}

}  // namespace feelbench
