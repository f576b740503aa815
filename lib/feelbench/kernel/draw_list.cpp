#include "feelbench/kernel/draw_list.hpp"

#include <array>
#include <map>
#include <string_view>

#include "feelbench/base/text.hpp"
#include "feelbench/kernel/model.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench {
namespace {

/// Empty if there is no such channel, or if a variable has taken its name.
std::string text_channel(const Layout& layout, const std::string& name, const State& state) {
  std::string text;
  if (const Channel* channel = layout.find(name); channel != nullptr && channel->text) {
    channel->text(state, text);
  }
  return text;
}

std::string taken_events(std::string_view events) {
  std::string taken;
  for (const std::string_view word : split(events, ' ')) {
    if (word.starts_with("ignored:") || word.starts_with("unseen:") || word.starts_with("...")) {
      continue;
    }
    taken.append(taken.empty() ? "" : " ").append(word);
  }
  return taken;
}

Geom actor_geom(const Actor& actor, const Layout& layout, const State& state) {
  Geom geom{.role = Geom::Role::actor,
            .name = actor.name,
            .position = state.get(actor.body.pos),
            .facing = state[actor.body.facing],
            .state = text_channel(layout, actor.name + ".state", state),
            .events = taken_events(text_channel(layout, actor.name + ".events", state))};
  const bool can_land = (actor.traits.collides || actor.playback) && !actor.top_down;
  if (geom.state.empty() && can_land) {
    geom.state = state.flag(actor.body.grounded) ? "on the ground" : "in the air";
  }
  return geom;
}

/// Markers in one place share a label, since their own would hide each other.
void merge_markers(std::vector<Geom>& geoms) {
  std::map<std::array<double, 3>, std::size_t> first_at;
  std::vector<Geom> merged;
  for (Geom& geom : geoms) {
    const auto [x, y, z] = geom.position;
    const bool marker = geom.role == Geom::Role::marker;
    if (!marker || first_at.try_emplace({x, y, z}, merged.size()).second) {
      merged.push_back(std::move(geom));
    } else if (std::string& label = merged[first_at[{x, y, z}]].name; label != geom.name) {
      label += ", " + geom.name;
    }
  }
  geoms = std::move(merged);
}

}  // namespace

std::vector<Vec3> box_corners(Vec3 length, Vec3 height, Vec3 width) {
  std::vector<Vec3> corners;
  for (const Vec3 side : {-width, width}) {
    for (const Vec3 corner :
         {-length - height, length - height, length + height, height - length}) {
      corners.push_back(corner + side);
    }
  }
  return corners;
}

DrawList draw_level(const Model& model) {
  DrawList list;
  for (const auto& system : model.systems) system->draw_level(list);
  for (const Marker& marker : model.world->definition().markers) {
    list.geoms.push_back({Geom::Role::marker, marker.name, marker.position});
  }
  merge_markers(list.geoms);
  return list;
}

DrawList draw_frame(const Model& model, const State& state) {
  const Model& present = state.revision == 0 ? model : *model.revisions[state.revision - 1].model;
  DrawList list;
  for (const auto& actor : present.actors) {
    list.geoms.push_back(actor_geom(*actor, present.layout, state));
  }
  for (const auto& system : present.systems) system->draw(state, list);
  return list;
}

}  // namespace feelbench
