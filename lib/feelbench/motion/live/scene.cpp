#include "feelbench/motion/live/scene.hpp"

#include <algorithm>
#include <tuple>

#include "feelbench/motion/rigid/manifold.hpp"

namespace feelbench::live {
namespace {

constexpr std::size_t kMostFreshColliders = 32;
/// In metres. Scripts cast to infinity, which bounds cannot follow.
constexpr double kLongestCast = 1e5;

void sort_by_distance(std::vector<Meeting>& meetings) {
  std::ranges::sort(meetings, {},
                    [](const Meeting& met) { return std::tuple(met.distance, met.collider); });
}

}  // namespace

ColliderId LiveScene::add() {
  colliders_.emplace_back(dims_);
  places_.push_back(Place::fresh);
  ++fresh_;
  return outside_tree_.emplace_back(static_cast<ColliderId>(colliders_.size() - 1));
}

const LiveCollider& LiveScene::operator[](ColliderId id) const {
  return colliders_.at(static_cast<std::size_t>(id));
}

LiveCollider& LiveScene::change(ColliderId id) {
  LiveCollider& collider = colliders_.at(static_cast<std::size_t>(id));
  Place& place = places_[static_cast<std::size_t>(id)];
  if (place == Place::in_tree || place == Place::gone) {
    place = Place::loose;
    outside_tree_.push_back(id);
  }
  ++collider.revision;
  return collider;
}

void LiveScene::set_ignored(ColliderId a, ColliderId b, bool ignored) {
  for (const auto& [own, other] : {std::pair{a, b}, std::pair{b, a}}) {
    std::vector<ColliderId>& list = change(own).ignored;
    std::erase(list, other);
    if (ignored) list.push_back(other);
  }
}

bool LiveScene::never_meet(ColliderId a, ColliderId b) const {
  const LiveCollider& own = (*this)[a];
  return a == b || (own.state.body != 0 && own.state.body == (*this)[b].state.body) ||
         std::ranges::count(own.ignored, b) > 0;
}

void LiveScene::index_fresh_colliders() {
  std::vector<BoxTree::Item> items;
  outside_tree_.clear();
  for (std::size_t id = 0; id < colliders_.size(); ++id) {
    const LiveCollider& collider = colliders_[id];
    if (collider.is_empty() || collider.state.layer == 0) {
      places_[id] = Place::gone;
    } else if (places_[id] == Place::loose) {
      outside_tree_.push_back(static_cast<ColliderId>(id));
    } else {
      places_[id] = Place::in_tree;
      items.push_back({collider.bounds(), {}, static_cast<std::uint32_t>(id)});
    }
  }
  tree_ = BoxTree(std::move(items));
  fresh_ = 0;
}

const std::vector<ColliderId>& LiveScene::around(const Box& area, Layers mask) {
  if (fresh_ > kMostFreshColliders) index_fresh_colliders();
  found_.clear();
  const auto offer = [&](ColliderId id) {
    const LiveCollider& collider = (*this)[id];
    if ((collider.state.layer & mask) != 0 && !collider.is_empty() && collider.bounds().meets(area))
      found_.push_back(id);
  };
  tree_.walk(
      0, 0, 0, [&](const Box& box) { return box.meets(area); },
      [&](std::uint32_t id) {
        if (places_[id] == Place::in_tree) offer(static_cast<ColliderId>(id));
        return true;
      });
  for (const ColliderId id : outside_tree_) offer(id);
  std::ranges::sort(found_);
  return found_;
}

std::vector<Meeting> LiveScene::cast(const ConvexForm& form, Vec3 from, Vec3 direction,
                                     double range, Layers mask) {
  range = std::min(range, kLongestCast);
  const Box begin = form.bounds().moved(from).grown(2 * kPolygonSkin);
  std::vector<Meeting> meetings;
  for (const ColliderId id : around(begin.joined(begin.moved(direction * range)), mask)) {
    if (const std::optional<Meeting> met = (*this)[id].cast(form, from, direction, range))
      meetings.emplace_back(*met).collider = id;
  }
  sort_by_distance(meetings);
  return meetings;
}

std::vector<Meeting> LiveScene::overlap(const ConvexForm& form, Vec3 at, double within,
                                        Layers mask) {
  std::vector<Meeting> meetings;
  for (const ColliderId id :
       around(form.bounds().moved(at).grown(within + 2 * kPolygonSkin), mask)) {
    if (const std::optional<Meeting> met = (*this)[id].nearest(form, at, within))
      meetings.emplace_back(*met).collider = id;
  }
  return meetings;
}

std::vector<Meeting> LiveScene::nearest_for_each(
    ColliderId id, FunctionRef<std::vector<Meeting>(const ConvexForm&, Vec3 at)> ask) {
  std::vector<Meeting> meetings;
  for (const ConvexForm& form : (*this)[id].forms()) {
    for (const Meeting& met : ask(form, (*this)[id].state.origin)) {
      if (never_meet(id, met.collider)) continue;
      const auto known = std::ranges::find(meetings, met.collider, &Meeting::collider);
      if (known == meetings.end()) {
        meetings.push_back(met);
      } else if (met.distance < known->distance) {
        *known = met;
      }
    }
  }
  return meetings;
}

std::vector<Meeting> LiveScene::cast(ColliderId id, Vec3 direction, double range, Layers mask) {
  std::vector<Meeting> meetings = nearest_for_each(
      id, [&](const ConvexForm& form, Vec3 at) { return cast(form, at, direction, range, mask); });
  sort_by_distance(meetings);
  return meetings;
}

std::vector<Meeting> LiveScene::overlap(ColliderId id, double within, Layers mask) {
  return nearest_for_each(
      id, [&](const ConvexForm& form, Vec3 at) { return overlap(form, at, within, mask); });
}

}  // namespace feelbench::live
