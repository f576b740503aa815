#include "feelbench/reach/ground.hpp"

#include <algorithm>
#include <tuple>

#include "feelbench/motion/collider.hpp"
#include "feelbench/world/grid.hpp"

namespace feelbench::reach {
namespace {

void widen(Ground::Patch& patch, const Ground::Patch& other) {
  patch.feet = patch.feet.joined(other.feet);
  if (other.way.frame < patch.way.frame) patch.way = other.way;
}

}  // namespace

Ground::Scale Ground::scale_for(const Subject& subject, const Survey& survey, double search_cell) {
  const Model& model = subject.model();
  if (subject.on_grid())
    return {.size = search_cell, .origin = model.world->grid()->placement.origin, .floats = true};
  if (survey.floats) return {.size = search_cell, .floats = true};
  const double width = subject.collider->starting_bounds().size().x;
  const double rate = std::min(model.clock.hz(), model.clock.fixed_hz().value_or(kInfinity));
  const double stride = 1.5 * survey.speed / rate;
  return {.size = model.dims == 3 ? search_cell : std::max(width / 2, stride),
          .step = std::max(width / 4, stride),
          .slack = std::max(width / 8, stride / 8)};
}

Ground::Key Ground::key_of(Vec3 feet, ShapeId carrier) const {
  Key key{.carrier = carrier};
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = std::floor((feet[axis] - scale_.origin[axis]) / scale_.size);
    key.cell.at(static_cast<std::size_t>(axis)) =
        static_cast<std::int64_t>(clamp(cell, -1e15, 1e15));
  }
  return key;
}

std::optional<Ground::Footing> Ground::footing(const Subject& subject, const State& state) const {
  const Actor& actor = *subject.actor;
  if (!scale_.floats && !state.flag(actor.body.grounded)) return std::nullopt;
  Footing found{{}, state.get(actor.body.pos), {}};
  const ShapeSet& solids = subject.model().world->solids();
  const Contact& floor = state[subject.collider->contacts].floor;
  // A mover may call it ground while it snaps down a wall.
  if (floor.found() && !scale_.floats && floor.normal.y < 0.05) return std::nullopt;
  // Another actor is no part of the level.
  if (is_actor(floor.shape)) return std::nullopt;
  if (floor.found() && !scale_.floats) found.normal = floor.normal;
  if (floor.found() && solids.moves(floor.shape)) {
    found.key.carrier = solids[floor.shape].whole;
    found.feet -= solids.offset(floor.shape, state.moment.now);
  }
  found.key = key_of(found.feet, found.key.carrier);
  return found;
}

bool Ground::is_steady(const Footing& before, const Footing& after) const {
  const Vec3 moved = after.feet - before.feet;
  return before.key.carrier == after.key.carrier &&
         std::abs(dot(moved, before.normal)) <= scale_.slack &&
         std::abs(dot(moved, after.normal)) <= scale_.slack;
}

void Ground::add(const Key& key, const Patch& patch) {
  widen(patches_.try_emplace(key, patch).first->second, patch);
}

void Ground::add(const Ground& other) {
  for (const auto& [key, patch] : other.patches_) add(key, patch);
}

std::vector<const Ground::Entry*> Ground::touching(const Key& key, const Box& feet) const {
  std::vector<const Entry*> found;
  for (int around = 0; around < 27; ++around) {
    Key near = key;
    near.cell[0] += around % 3 - 1;
    near.cell[1] += around / 3 % 3 - 1;
    near.cell[2] += around / 9 - 1;
    const auto other = patches_.find(near);
    if (other == patches_.end()) continue;
    const Box& box = other->second.feet;
    const double rise = std::max(box.min.y - feet.max.y, feet.min.y - box.max.y);
    if (rise < scale_.step) found.push_back(&*other);
  }
  return found;
}

bool Ground::joins(const Key& from, const Key& to) const {
  if (from.carrier != to.carrier || from.cell[1] != to.cell[1]) return false;
  const Patch* last = nullptr;
  for (Key at = from;;) {
    const auto found = patches_.find(at);
    if (found == patches_.end() ||
        (last != nullptr && std::abs(found->second.feet.max.y - last->feet.max.y) >= scale_.step))
      return false;
    if (at == to) return true;
    last = &found->second;
    for (const std::size_t axis : {0U, 2U})
      at.cell.at(axis) += std::clamp<std::int64_t>(to.cell.at(axis) - at.cell.at(axis), -1, 1);
  }
}

Ground Ground::without(const Ground& other) const {
  Ground rest(scale_);
  for (const Entry& entry : patches_) {
    if (!other.has(entry)) rest.add(entry.first, entry.second);
  }
  return rest;
}

Ledges::Ledges(const Ground& ground) : ground_(ground) {
  for (const Ground::Entry& first : ground.patches()) {
    const std::size_t index = all_.size();
    if (!indices_.emplace(first.first, index).second) continue;
    auto& [patches, whole] = all_.emplace_back(Ledge{{&first}, first.second});
    for (std::size_t i = 0; i < patches.size(); ++i) {
      widen(whole, patches[i]->second);
      for (const auto* next : ground.touching(patches[i]->first, patches[i]->second.feet)) {
        if (indices_.emplace(next->first, index).second) patches.push_back(next);
      }
    }
    std::ranges::sort(patches, {}, [](const Ground::Entry* entry) {
      const auto& [x, y, z] = entry->first.cell;
      return std::tuple(z, y, x);
    });
  }
}

std::optional<std::size_t> Ledges::of(const Ground::Key& key) const {
  const auto found = indices_.find(key);
  return found == indices_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t> Ledges::beside(const Ground::Key& key, const Box& feet) const {
  for (const Ground::Entry* near : ground_.touching(key, feet)) {
    if (const std::optional<std::size_t> ledge = of(near->first)) return ledge;
  }
  return std::nullopt;
}

}  // namespace feelbench::reach
