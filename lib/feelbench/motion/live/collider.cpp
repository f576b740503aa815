#include "feelbench/motion/live/collider.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/motion/rigid/manifold.hpp"
#include "feelbench/world/levels/polygons.hpp"

namespace feelbench::live {
namespace {

/// A ray is this wide, so that it cannot slip down a seam.
constexpr double kRayWidth = 1e-9;

/// Only a ball or a capsule can be a round solid, so other rounded shapes get bevelled corners.
std::vector<Vec3> bevelled(std::span<const Vec3> points, double radius) {
  std::vector<Vec3> corners;
  for (const Vec3 point : points) {
    for (int degrees = 0; degrees < 360; degrees += 15)
      corners.push_back(point + direction_of(degrees, 2) * radius);
  }
  return polygon_around(corners);
}

bool is_point(const BodyShape& shape) { return shape.radius == 0 && shape.half == Vec3{}; }

}  // namespace

void LiveCollider::clear_shapes() {
  sources_.clear();
  pieces_.clear();
  shapes_.reset();
  forms_.clear();
}

void LiveCollider::add_piece(Outline outline) {
  local_bounds_ = pieces_.empty() ? outline.box : local_bounds_.joined(outline.box);
  pieces_.push_back(std::move(outline));
  shapes_.reset();
  forms_.clear();
}

void LiveCollider::add_convex(std::span<const Vec3> points, double radius) {
  sources_.push_back({{points.begin(), points.end()}, radius});
  const Box bounds = bounds_of_points(sources_.back().points);
  if (radius > 0 && points.size() <= 2) {
    const Vec3 grown{radius, radius, dims_ == 2 ? 0 : radius};
    add_piece({.box = bounds.grown(grown),
               .round = Round{.axis = (points.back() - points.front()) / 2, .radius = radius}});
  } else if (radius > 0) {
    const std::vector<Vec3> corners = outermost_points(bevelled(points, radius), dims_);
    add_piece({bounds_of_points(corners), corners});
  } else {
    add_piece({bounds,
               fill_their_bounds(points) ? std::vector<Vec3>{} : outermost_points(points, dims_)});
  }
}

void LiveCollider::add_polygon(std::span<const Vec3> points) {
  for (const auto& convex : levels::convex_decomposition({points.begin(), points.end()}, {}))
    add_convex(convex, 0);
}

void LiveCollider::add_mesh(Mesh mesh) {
  if (mesh.triangles.empty()) return;
  sources_.push_back({mesh.vertices});
  add_piece({.box = mesh.bounds(), .mesh = std::make_shared<const Mesh>(std::move(mesh))});
}

const ShapeSet& LiveCollider::shapes() const {
  if (shapes_) return *shapes_;
  ShapeSet made(dims_);
  for (const Outline& piece : pieces_) made.add(piece, 0, {});
  made.build_index();
  return shapes_.emplace(std::move(made));
}

const std::vector<ConvexForm>& LiveCollider::forms() const {
  if (!forms_.empty()) return forms_;
  if (sources_.size() <= kMostBodyParts / 2) {
    for (const Source& source : sources_) forms_.emplace_back(source.points, source.radius, dims_);
    return forms_;
  }
  std::vector<Vec3> all;
  for (const Source& source : sources_)
    all.insert(all.end(), source.points.begin(), source.points.end());
  forms_.emplace_back(all, 0, dims_);
  return forms_;
}

double LiveCollider::skin_of(ShapeId piece) const {
  return dims_ == 2 && shapes()[piece].form != Form::round ? kPolygonSkin : 0;
}

Vec3 LiveCollider::point_on(ShapeId piece, Vec3 near_it) const {
  const Box& bounds = shapes()[piece].bounds;
  return highest_parts(bounds.min, lowest_parts(bounds.max, near_it)) + state.origin;
}

std::optional<Meeting> LiveCollider::cast(const ConvexForm& form, Vec3 from, Vec3 direction,
                                          double range) const {
  const ShapeSet& set = shapes();
  const Vec3 start = from - state.origin;
  const Vec3 feet = start + form.part().offset;
  BodyShape body = form.part().shape;
  const bool is_ray = is_point(body);
  if (is_ray) {
    body = {{direction.x == 0 ? kRayWidth : 0, 0, direction.z == 0 ? kRayWidth : 0},
            0,
            direction.y == 0 ? kRayWidth : 0};
  }
  Hit best{.fraction = 1};
  const Box begin = form.bounds().moved(start).grown(2 * kPolygonSkin);
  const auto accepts = [&](const Box& box) {
    return box.meets(begin.joined(begin.moved(direction * (range * best.fraction))));
  };
  set.tree().walk(0, 0, 0, accepts, [&](ShapeId piece) {
    BodyShape skinned = body;
    if (const double skin = skin_of(piece); !is_ray && body.radius == 0)
      skinned.half += Vec3{skin, skin, 0};
    const Obstacle obstacle = make_obstacle(set[piece], piece, skinned, {});
    const Hit hit = sweep_against(set, obstacle, skinned, feet, direction * range, best.fraction);
    if (hit.found() && (!best.found() || hit.fraction < best.fraction)) best = hit;
    return true;
  });
  if (!best.found()) return std::nullopt;
  const Vec3 there = start + direction * (best.fraction * range);
  return Meeting{.distance = best.fraction * range,
                 .point = point_on(best.shape, there + form.tip(-best.normal)),
                 .normal = best.normal,
                 .inside = best.inside};
}

std::optional<Meeting> LiveCollider::nearest(const ConvexForm& form, Vec3 at, double within) const {
  const ShapeSet& set = shapes();
  const BodyShape& body = form.part().shape;
  const Vec3 start = at - state.origin;
  const double own_skin = dims_ == 2 && body.radius == 0 && !is_point(body) ? kPolygonSkin : 0;
  const Box area = form.bounds().moved(start).grown(within + 2 * kPolygonSkin);
  std::optional<Meeting> best;
  set.tree().walk(
      0, 0, 0, [&](const Box& box) { return box.meets(area); },
      [&](ShapeId piece) {
        const double skins = is_point(body) ? 0 : own_skin + skin_of(piece);
        const Gap gap = gap_between(set, make_obstacle(set[piece], piece, body, {}), body,
                                    start + form.part().offset, within + skins);
        if (gap.size - skins <= (best ? best->distance : within)) {
          const Vec3 point = start + form.tip(-gap.normal) - gap.normal * gap.size;
          best = {0, gap.size - skins, point_on(piece, point), gap.normal, gap.size < 0};
        }
        return true;
      });
  return best;
}

}  // namespace feelbench::live
