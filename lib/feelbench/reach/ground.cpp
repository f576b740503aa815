#include "feelbench/reach/ground.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "feelbench/motion/collider.hpp"
#include "feelbench/settings/json_vector.hpp"
#include "feelbench/world/grid.hpp"

namespace feelbench::reach {

Ground::Scale Ground::scale_for(const Subject& subject, const Survey& survey, double search_cell) {
  const Model& model = subject.model();
  if (subject.on_grid())
    return {search_cell, kInfinity, model.world->grid()->placement.origin, true};
  if (survey.floats) return {.size = search_cell, .floats = true};
  const double width = subject.collider->starting_bounds().size().x;
  const double rate = std::min(model.clock.hz(), model.clock.fixed_hz().value_or(kInfinity));
  const double stride = 1.5 * survey.speed / rate;
  return {model.dims == 3 ? search_cell : std::max(width / 2, stride), std::max(width / 4, stride)};
}

Ground::Entry& Ground::join(const Key& key, const Patch& patch) {
  if (last_ == nullptr || last_->first != key) last_ = &*patches_.try_emplace(key, patch).first;
  Patch& known = last_->second;
  known = {known.feet.joined(patch.feet), std::min(known.frame, patch.frame)};
  return *last_;
}

void Ground::note(const Subject& subject, const State& state) {
  const Actor& actor = *subject.actor;
  if (!scale_.floats && !state.flag(actor.body.grounded)) return;
  Vec3 feet = state.get(actor.body.pos);
  Key key;
  const ShapeSet& solids = subject.model().world->solids();
  const Contact& floor = state[subject.collider->contacts].floor;
  // A mover may call it ground while it snaps down a wall.
  if (floor.found() && !scale_.floats && floor.normal.y < 0.05) return;
  // Another actor is no part of the level.
  if (is_actor(floor.shape)) return;
  if (floor.found() && solids.moves(floor.shape)) {
    key.carrier = solids[floor.shape].whole;
    feet -= solids.offset(floor.shape, state.moment.now);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = std::floor((feet[axis] - scale_.origin[axis]) / scale_.size);
    key.cell.at(static_cast<std::size_t>(axis)) =
        static_cast<std::int64_t>(clamp(cell, -1e15, 1e15));
  }
  join(key, {{feet, feet}, state.moment.frame});
}

void Ground::add(const Ground& other) {
  for (const auto& [key, patch] : other.patches_) join(key, patch);
}

std::vector<const Ground::Entry*> Ground::touching(const Entry& entry) const {
  std::vector<const Entry*> found;
  const Box& feet = entry.second.feet;
  for (int around = 0; around < 27; ++around) {
    Key key = entry.first;
    key.cell[0] += around % 3 - 1;
    key.cell[1] += around / 3 % 3 - 1;
    key.cell[2] += around / 9 - 1;
    const auto other = patches_.find(key);
    if (other == patches_.end()) continue;
    const Box& box = other->second.feet;
    const double rise = std::max(box.min.y - feet.max.y, feet.min.y - box.max.y);
    if (rise < scale_.step) found.push_back(&*other);
  }
  return found;
}

Ground Ground::without(const Ground& other) const {
  Ground rest(scale_);
  for (const Entry& entry : patches_) {
    if (other.touching(entry).empty()) rest.join(entry.first, entry.second);
  }
  return rest;
}

Json Ground::describe(std::vector<const Entry*> ledge, int dims) const {
  const auto in_rows = [](const Entry* entry) {
    const auto& [x, y, z] = entry->first.cell;
    return std::tuple(z, y, x);
  };
  std::sort(ledge.begin(), ledge.end(), [&](auto* a, auto* b) { return in_rows(a) < in_rows(b); });
  Patch whole = ledge[0]->second;
  std::vector<Box> runs;
  Key next;
  for (const Entry* entry : ledge) {
    const auto& [feet, frame] = entry->second;
    whole = {whole.feet.joined(feet), std::min(whole.frame, frame)};
    if (runs.empty() || entry->first != next || runs.back().joined(feet).size().y > scale_.step)
      runs.push_back(feet);
    runs.back() = runs.back().joined(feet);
    next = entry->first;
    ++next.cell[0];
  }
  Json parts = Json::list();
  for (const Box& run : runs)
    parts.push(Json::list({json_vector(run.min, dims), json_vector(run.max, dims)}));
  return Json::object({{"min", json_vector(whole.feet.min, dims)},
                       {"max", json_vector(whole.feet.max, dims)},
                       {"frame", whole.frame},
                       {"moving", next.carrier != kNoShape},
                       {"parts", std::move(parts)}});
}

Json Ground::ledges(int dims) const {
  Json list = Json::list();
  std::set<Key> done;
  for (const Entry& first : patches_) {
    if (!done.insert(first.first).second) continue;
    std::vector<const Entry*> ledge{&first};
    for (std::size_t i = 0; i < ledge.size(); ++i) {
      for (const Entry* next : touching(*ledge[i])) {
        if (done.insert(next->first).second) ledge.push_back(next);
      }
    }
    list.push(describe(std::move(ledge), dims));
  }
  return list;
}

}  // namespace feelbench::reach
