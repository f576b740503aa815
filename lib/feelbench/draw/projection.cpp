#include "feelbench/draw/projection.hpp"

#include <cmath>
#include <limits>

#include "feelbench/geometry/hull.hpp"

namespace feelbench {

Projection::Projection(Vec3 right, Vec3 up)
    : view_{.eye = {}, .axes = {right, up, {}}, .half = {1, 1, 0}} {}

Projection Projection::through(Vec3 eye, std::span<const Vec3> frustum) {
  const Vec3 right = (frustum[1] - frustum[0]) / 2;
  const Vec3 up = (frustum[3] - frustum[0]) / 2;
  const Vec3 ahead = (frustum[0] + frustum[2]) / 2;
  return Projection({.eye = eye,
                     .axes = {normalize(right), normalize(up), normalize(ahead)},
                     .half = {length(right), length(up), 0},
                     .depth = length(ahead),
                     .spread = frustum.size() > 4 ? 1 / length(ahead) : 0});
}

double Projection::clearance(Vec3 point) const {
  return view_.spread > 0 ? dot(point - view_.eye, view_.axes.look) - view_.depth / 100 : 1;
}

Vec3 Projection::project(Vec3 point) const {
  constexpr double kUnseen = std::numeric_limits<double>::quiet_NaN();
  return clearance(point) >= 0 ? view_.to_screen(point) : Vec3{kUnseen, kUnseen, 0};
}

std::vector<Vec3> Projection::outline(std::span<const Vec3> points) const {
  std::vector<Vec3> flat;
  for (const Vec3 point : points) {
    const double behind = clearance(point);
    if (behind >= 0) {
      flat.push_back(view_.to_screen(point));
      continue;
    }
    for (const Vec3 other : points) {
      const double before = clearance(other);
      if (before < 0) continue;
      flat.push_back(view_.to_screen(lerp(other, point, before / (before - behind))));
    }
  }
  return flat.empty() ? flat : polygon_around(flat);
}

std::vector<std::pair<std::string, Projection>> standard_views(int dims, Vec3 isometric_tile) {
  const Vec3 x{1, 0, 0};
  const Vec3 y{0, 1, 0};
  const Vec3 away = dims == 3 ? Vec3{0, 0, 1} : y;
  // Seen from 30 degrees above, a square is twice as wide as it is high.
  const Vec3 height = dims == 3 ? y * std::sqrt(0.75) : Vec3{};
  const Vec3 depth = normalize(away - x) * (isometric_tile.y / isometric_tile.x);
  std::vector<std::pair<std::string, Projection>> views{
      {"side", {x, y}}, {"top", {x, away}}, {"isometric", {normalize(x + away), depth + height}}};
  if (dims == 3) views.emplace_back("front", Projection(away, y));
  return views;
}

}  // namespace feelbench
