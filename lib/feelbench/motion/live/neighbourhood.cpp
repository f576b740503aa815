#include "feelbench/motion/live/neighbourhood.hpp"

#include <algorithm>

namespace feelbench::live {
namespace {

/// In metres, beyond what the body needs now.
constexpr double kSpareRoom = 3;

Outline moved_outline(Outline outline, Vec3 by) {
  outline.box = outline.box.moved(by);
  for (Vec3& point : outline.points) point += by;
  return outline;
}

}  // namespace

void Neighbourhood::list_neighbours(LiveScene& scene, ColliderId own, Layers mask) {
  listed_.clear();
  for (const ColliderId id : scene.around(region_, mask)) {
    if (!scene[id].state.is_trigger && !scene.never_meet(own, id))
      listed_.emplace_back(id, scene[id].revision);
  }
}

void Neighbourhood::gather(const LiveScene& scene, bool move) {
  shapes_ = ShapeSet(scene.dims());
  pieces_.clear();
  // A set numbers its facets after all else.
  std::vector<Piece> facets;
  for (const auto& [id, revision] : listed_) {
    const LiveCollider& collider = scene[id];
    const ShapeSet& own = collider.shapes();
    const Vec3 origin = collider.state.origin;
    const Tags tags = collider.state.one_way ? kOneWayTag : 0;
    const Route route{.velocity = move ? collider.state.velocity : Vec3{}};
    const Box area = region_.moved(-origin);
    std::vector<ShapeId> met;
    own.tree().walk(
        0, 0, 0, [&](const Box& box) { return box.meets(area); },
        [&](ShapeId piece) { return met.push_back(piece), true; });
    std::ranges::sort(met);
    Mesh mesh;
    for (const ShapeId piece : met) {
      if (own[piece].form != Form::facet) {
        shapes_.add(moved_outline(collider.pieces()[piece], origin), tags, route);
        pieces_.push_back({id, piece});
        continue;
      }
      const Facet facet = own.facet(piece);
      const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
      for (const Vec3 corner : facet.corners) mesh.vertices.push_back(corner + origin);
      mesh.triangles.push_back({first, first + 1, first + 2});
      mesh.two_sided = facet.two_sided;
      if (facet_of(mesh, mesh.triangles.size() - 1, scene.dims()).normal == Vec3{}) {
        mesh.triangles.pop_back();
      } else {
        facets.push_back({id, piece});
      }
    }
    if (mesh.triangles.empty()) continue;
    shapes_.add({.box = mesh.bounds(), .mesh = std::make_shared<const Mesh>(std::move(mesh))}, tags,
                route);
    pieces_.push_back({static_cast<ColliderId>(id), kNoShape});
  }
  shapes_.build_index();
  pieces_.insert(pieces_.end(), facets.begin(), facets.end());
}

void Neighbourhood::take_body(const LiveScene& scene, std::span<const ColliderId> own) {
  forms_.clear();
  parts_.clear();
  owners_.clear();
  for (const ColliderId id : own) {
    for (const ConvexForm& form : scene[id].forms()) {
      BodyPart part = forms_.emplace_back(form).part();
      part.offset += scene[id].state.origin - scene[own.front()].state.origin;
      parts_.push_back(part);
      owners_.push_back(id);
    }
  }
  if (parts_.size() > kMostBodyParts)
    fail({}, "a body has {} shapes, over the limit of {}", parts_.size(), kMostBodyParts);
}

std::optional<std::vector<Neighbourhood::Piece>> Neighbourhood::cover(
    LiveScene& scene, std::span<const ColliderId> own, const Box& area, Layers mask, bool move) {
  const std::size_t part_count = parts_.size();
  take_body(scene, own);
  const bool has_left = !region_.contains(area);
  if (has_left) region_ = area.grown(kSpareRoom);
  list_neighbours(scene, own.front(), mask);
  std::optional<std::vector<Piece>> before;
  if (has_left || listed_ != gathered_ || part_count != parts_.size()) {
    before = pieces_;
    gather(scene, move);
    gathered_ = listed_;
    Layout layout(scene.dims());
    broad_phase_ = BroadPhase::allocate(
        layout, shapes_,
        parts_.size() > 1 ? std::span<const BodyPart>(parts_) : std::span<const BodyPart>());
    state_ = layout.initial();
  }
  // An outline or an offset may have changed behind the filter's back.
  if (!broad_phase_.plain) broad_phase_.parts = parts_;
  state_[broad_phase_.header] = {};
  return before;
}

ShapeQueries Neighbourhood::queries(Ticks time) {
  return {shapes_, state_, broad_phase_, QueryFilter{.body = parts_.front().shape, .time = time}};
}

Vec3 Neighbourhood::to_feet() const { return parts_.size() > 1 ? Vec3{} : parts_.front().offset; }

ShapeId Neighbourhood::renumbered(ShapeId old, const std::vector<Piece>& before) const {
  if (old == kNoShape || index_of(old) >= before.size()) return kNoShape;
  const auto found = std::ranges::find(pieces_, before[index_of(old)]);
  if (found == pieces_.end()) return kNoShape;
  return with_parts(static_cast<ShapeId>(found - pieces_.begin()), own_part_of(old), 0);
}

Vec3 Neighbourhood::touching_point(ShapeId id, Vec3 origin, Vec3 normal) const {
  const ConvexForm& form = forms_[own_part_of(id)];
  const Vec3 tip = origin + parts_[own_part_of(id)].offset - form.part().offset + form.tip(-normal);
  const Shape& solid = shapes_[index_of(id)];
  return highest_parts(solid.bounds.min, lowest_parts(solid.bounds.max, tip));
}

}  // namespace feelbench::live
