#include "feelbench/cameras/view.hpp"

#include <algorithm>

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

/// Keeps the screen position of a point at or behind the eye finite.
constexpr double kLeastWidening = 1e-6;

}  // namespace

ViewAxes ViewAxes::turned(double yaw, double pitch) {
  const Vec3 forward{maths::sin_degrees(yaw), 0, maths::cos_degrees(yaw)};
  const Vec3 sky{0, 1, 0};
  const double sine = maths::sin_degrees(pitch);
  const double cosine = maths::cos_degrees(pitch);
  return {{forward.z, 0, -forward.x}, sky * cosine + forward * sine, forward * cosine - sky * sine};
}

ViewAxes ViewAxes::rolled(double degrees) const {
  if (degrees == 0) return *this;
  const double sine = maths::sin_degrees(degrees);
  const double cosine = maths::cos_degrees(degrees);
  return {right * cosine + up * sine, up * cosine - right * sine, look};
}

Vec3 CameraView::to_screen(Vec3 point) const {
  const Vec3 local = axes.to_local(point - eye);
  const Vec3 edge = half * std::max(widening(local.z), kLeastWidening);
  return {local.x / edge.x, local.y / edge.y, 0};
}

bool CameraView::contains(Vec3 point) const {
  const Vec3 local = axes.to_local(point - eye);
  const Vec3 edge = half * (widening(local.z) * kEdgeSlack);
  return std::abs(local.x) <= edge.x && std::abs(local.y) <= edge.y;
}

double CameraView::distance_to_edge(Vec3 from, Vec3 direction, double far) const {
  if (!contains(from)) return 0;
  const Vec3 local = axes.to_local(from - eye);
  const Vec3 heading = axes.to_local(direction);
  double nearest = far;
  for (const int axis : {0, 1}) {
    for (const double side : {-1.0, 1.0}) {
      const double room = half[axis] * widening(local.z) - side * local[axis];
      const double closing = side * heading[axis] - half[axis] * spread * heading.z;
      if (closing > 0) nearest = std::min(nearest, room / closing);
    }
  }
  return std::max(nearest, 0.0);
}

Vec3 CameraView::on_view_plane(Vec3 screen) const {
  return eye + axes.to_world({screen.x * half.x, screen.y * half.y, depth});
}

[[gnu::noinline]] Vec3 CameraView::on_ground(Vec3 screen, double height, double far) const {
  const Vec3 through = on_view_plane(screen);
  const bool perspective = spread > 0;
  const Vec3 from = perspective ? eye : through;
  const Vec3 ray = perspective ? normalize(through - eye) : axes.look;
  double reach = ray.y != 0 ? (height - from.y) / ray.y : far;
  if (perspective && reach < 0) reach = far;
  Vec3 point = from + ray * clamp(reach, -far, far);
  point.y = height;
  return point;
}

}  // namespace feelbench
