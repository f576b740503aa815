#include "feelbench/reach/landmarks.hpp"

#include <algorithm>
#include <set>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/world/levels/conventions.hpp"

namespace feelbench::reach {

Landmarks::Landmarks(const World& world, const Actor& actor, const Hazards& hazards,
                     const std::vector<SourceText>& wanted)
    : world_(&world),
      collider_(actor.components.find<Collider>()),
      pos_(actor.body.pos),
      entries_(world.trigger_names().size(), kUnlisted) {
  std::set<std::string> known;
  const auto lists = [&](const std::string& name) {
    const auto fits = [&](const SourceText& one) { return matches_pattern(name, one.text); };
    return !name.empty() && !hazards.names().contains(name) && !levels::names_hazard(name) &&
           known.insert(name).second && std::ranges::any_of(wanted, fits);
  };
  const ShapeSet& triggers = world.triggers();
  for (ShapeId id = 0; id < triggers.size(); ++id) {
    const std::string& name = world.trigger_names()[world.name_of(id)];
    if (is_ladder(id)) continue;
    Box area = triggers[id].bounds;
    if (world.dims() == 2) area.min.z = area.max.z = 0;
    std::uint32_t& entry = entries_[world.name_of(id)];
    if (lists(name)) {
      entry = static_cast<std::uint32_t>(listed_.size());
      listed_.push_back({name, area});
    }
    if (entry != kUnlisted) listed_[entry].area = listed_[entry].area.joined(area);
  }

  // A point stands for something about as large as the body. Bodies stop just short of solids.
  const double width = collider_->starting_bounds().size().x;
  std::vector<BoxTree::Item> items;
  for (const Marker& marker : world.definition().markers) {
    if (!lists(marker.name)) continue;
    const Box area = marker.extent.value_or(Box{marker.position, marker.position});
    items.push_back({area.grown(marker.extent ? width / 64 : width / 2),
                     {},
                     static_cast<std::uint32_t>(listed_.size())});
    listed_.push_back({marker.name, area});
  }
  markers_ = BoxTree(std::move(items));
}

std::optional<std::uint32_t> Landmarks::index_of(std::string_view name) const {
  const auto found = std::ranges::find(listed_, name, &Entry::name);
  if (found == listed_.end()) return std::nullopt;
  return static_cast<std::uint32_t>(found - listed_.begin());
}

bool Landmarks::is_ladder(ShapeId trigger) const {
  const Shape& shape = world_->triggers()[trigger];
  return (shape.tags & world_->find_tag("ladder")) != 0 ||
         world_->trigger_names()[world_->name_of(shape.whole)] == "ladder";
}

bool Landmarks::is_on_ladder(const State& state, const std::optional<Box>& area) const {
  // A climb may end just over the top.
  const Box body = collider_->bounds(state, state.get(pos_));
  const Box around = body.grown(body.size() / 8);
  const ShapeSet& triggers = world_->triggers();
  return any_shape_in(triggers, around, [&](ShapeId id) {
    return is_ladder(id) && (!area || area->meets(triggers[id].bounds));
  });
}

std::uint64_t Landmarks::find(const State& state, std::vector<std::uint32_t>& met) const {
  met.clear();
  if (listed_.empty() && entries_.empty()) return 0;
  const Vec3 feet = state.get(pos_);
  const Box body = collider_->bounds(state, feet);
  const auto is_near = [&](const Box& box) { return box.meets(body); };
  markers_.walk(0, 0, 0, is_near, [&](std::uint32_t entry) {
    met.push_back(entry);
    return true;
  });
  std::uint64_t inside = 0;
  const ShapeSet& triggers = world_->triggers();
  const Ticks now = state.moment.game_now;
  triggers.tree().walk(0, to_seconds(now), to_seconds(now), is_near, [&](ShapeId id) {
    const BodyShape shape = collider_->filter(state).body;
    if (!overlap(triggers, make_obstacle(triggers[id], id, shape, triggers.offset(id, now)), shape,
                 feet))
      return true;
    const std::uint32_t name = world_->name_of(triggers[id].whole);
    inside |= std::uint64_t{1} << (name % 64);
    if (entries_[name] != kUnlisted) met.push_back(entries_[name]);
    return true;
  });
  return inside;
}

}  // namespace feelbench::reach
