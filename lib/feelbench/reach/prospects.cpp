#include "feelbench/reach/prospects.hpp"

#include <algorithm>
#include <set>

#include "feelbench/geometry/track.hpp"
#include "feelbench/reach/trail.hpp"
#include "feelbench/world/world.hpp"

namespace feelbench::reach {
namespace {

constexpr double kMostSamples = 200'000;

}  // namespace

Box vicinity(const Subject& subject, const Survey& survey, const Box& area) {
  const Vec3 body = subject.collider->starting_bounds().size();
  if (survey.floats) return area.grown(survey.speed / 2 + body.x);
  // About a plain jump's length, and twice its height.
  const double rising = survey.climb / survey.gravity;
  const double along = 2.5 * rising * survey.speed + body.x;
  return area.grown({along, survey.climb * rising + body.y, along});
}

Prospects::Prospects(const Subject& subject, const Survey& survey, const Findings& findings)
    : subject_(subject), survey_(survey), findings_(findings) {
  const ShapeSet& solids = subject.model().world->solids();
  double samples = 0;
  for (ShapeId id = 0; id < solids.size(); ++id) {
    const Vec3 counts = samples_on(solids[id].bounds);
    samples += counts.x * counts.z;
  }
  are_listed_ = !survey.floats && solids.facet_count() == 0 && samples < kMostSamples;
  if (are_listed_ && solids.dims() == 2) {
    const double width = subject.collider->starting_bounds().size().x;
    rooms_ = Rooms(*subject.model().world, survey.bounds, width / 2);
  }
  std::vector<BoxTree::Item> items;
  for (ShapeId id = 0; are_listed_ && id < solids.size(); ++id) add_top(id, items);
  const auto& listed = subject.landmarks.listed();
  for (std::uint32_t i = 0; i < listed.size(); ++i) {
    items.push_back(
        {vicinity(subject, survey, listed[i].area), {}, static_cast<std::uint32_t>(all_.size())});
    all_.push_back({.landmark = i});
  }
  vicinities_ = BoxTree(std::move(items));
}

Vec3 Prospects::samples_on(const Box& box) const {
  const Vec3 cells = box.size() / findings_.ground.scale().size;
  return {1 + std::floor(cells.x), 1, subject_.model().dims == 3 ? 1 + std::floor(cells.z) : 1};
}

void Prospects::add_top(ShapeId solid, std::vector<BoxTree::Item>& items) {
  const World& world = *subject_.model().world;
  const Box& box = world.solids()[solid].bounds;
  const bool moves = world.solids().moves(solid);
  const Box range = moves ? Track(world.definition().solids[solid].route).range() : Box{};
  const Vec3 counts = samples_on(box);
  const int across = static_cast<int>(counts.x);
  for (int i = 0; i < across * static_cast<int>(counts.z); ++i) {
    const int row = i / across;
    Vec3 feet{box.min.x + box.size().x * (i % across + 0.5) / counts.x, box.max.y};
    if (world.dims() == 3) feet.z = box.min.z + box.size().z * (row + 0.5) / counts.z;
    if (world.solids()[solid].form != Form::box) {
      const double lift = findings_.ground.scale().slack;
      const auto hit = world.raycast(feet + kUp * lift, kUp * -(box.size().y + lift), 0);
      if (!hit) continue;
      feet = hit->point;
    }
    if (!moves && !has_room(feet)) continue;
    items.push_back({vicinity(subject_, survey_, range.moved(feet)),
                     {},
                     static_cast<std::uint32_t>(all_.size())});
    all_.push_back({feet, moves ? solid : kNoShape, {}, moves ? 0 : room_of(feet)});
  }
}

std::uint32_t Prospects::room_of(Vec3 feet) const {
  return rooms_.at(subject_.collider->starting_bounds().centre() + feet);
}

/// For half of the body's height, since it may crouch.
bool Prospects::has_room(Vec3 feet) const {
  const World& world = *subject_.model().world;
  const Vec3 body = subject_.collider->starting_bounds().size();
  const Box room{feet + Vec3{-0.45 * body.x, 0.05 * body.y, -0.45 * body.z},
                 feet + Vec3{0.45 * body.x, body.y / 2, 0.45 * body.z}};
  const auto is_clear_of = [&](const ShapeSet& shapes, const auto& blocks) {
    return !any_shape_in(shapes, room, [&](ShapeId id) {
      return shapes[id].form == Form::box && !shapes.moves(id) && blocks(id);
    });
  };
  return is_clear_of(world.solids(),
                     [&](ShapeId id) { return !world.definition().solids[id].one_way; }) &&
         is_clear_of(world.triggers(), [&](ShapeId id) {
           return subject_.hazards.names().contains(world.trigger_names()[world.name_of(id)]);
         });
}

bool Prospects::is_reached(std::size_t index) {
  Prospect& prospect = all_[index];
  if (prospect.is_reached) return true;
  const Ground& ground = findings_.ground;
  prospect.is_reached =
      prospect.landmark ? findings_.way_to(*prospect.landmark).has_value()
                        : ground.has(Ground::Footing{
                              ground.key_of(prospect.feet, prospect.carrier), prospect.feet, {}});
  return prospect.is_reached;
}

bool Prospects::any_near(Vec3 feet) {
  const auto has_feet = [&](const Box& box) { return box.contains({feet, feet}); };
  const std::uint32_t room = room_of(feet);
  const auto passes = [&](std::uint32_t index) {
    const std::uint32_t other = all_[index].room;
    return (room != 0 && other != 0 && room != other) || is_reached(index);
  };
  return !are_listed_ || vicinities_.walk(0, 0, 0, has_feet, passes) != vicinities_.end();
}

std::vector<Prospects::Group> Prospects::left() {
  std::vector<Group> groups;
  std::set<std::uint32_t> entered{0};
  for (const auto& [key, patch] : findings_.ground.patches())
    entered.insert(room_of(patch.feet.centre()));
  const auto is_beside = [&](std::size_t index, const Box& area) {
    return distance_from(area, all_[index].feet) < 3 * findings_.ground.scale().size;
  };
  for (std::size_t first = 0, end = 0; first < all_.size(); first = std::max(end, first + 1)) {
    if (is_reached(first) || !entered.contains(all_[first].room)) continue;
    const std::optional<std::uint32_t> landmark = all_[first].landmark;
    Box area = landmark ? subject_.landmarks.listed()[*landmark].area
                        : Box{all_[first].feet, all_[first].feet};
    for (end = first + 1; !landmark && end < all_.size() && !all_[end].landmark &&
                          !is_reached(end) && is_beside(end, area);
         ++end)
      area = area.joined({all_[end].feet, all_[end].feet});
    groups.push_back({area, [this, first, end] {
                        for (std::size_t i = first; i < end; ++i) {
                          if (is_reached(i)) return true;
                        }
                        return false;
                      }});
  }
  return groups;
}

}  // namespace feelbench::reach
