#pragma once

#include "feelbench/base/vec.hpp"

namespace feelbench {

/// Keeps a target that is held exactly on the edge from leaving the view by rounding.
inline constexpr double kEdgeSlack = 1 + 1e-9;

/// Three perpendicular unit vectors. The default is the world's own, which is also a 2D view's.
struct ViewAxes {
  /// Unity's angles: yaw turns from +z towards +x, and pitch looks down.
  static ViewAxes turned(double yaw, double pitch);
  /// Turned about `look`, from `right` towards `up`.
  [[nodiscard]] ViewAxes rolled(double degrees) const;

  [[nodiscard]] Vec3 to_local(Vec3 v) const { return {dot(v, right), dot(v, up), dot(v, look)}; }
  [[nodiscard]] Vec3 to_world(Vec3 v) const { return right * v.x + up * v.y + look * v.z; }

  Vec3 right{1, 0, 0};
  Vec3 up{0, 1, 0};
  Vec3 look{0, 0, 1};
};

/// What a camera shows in one frame. The screen runs from -1 to 1, rightwards and upwards.
struct CameraView {
  [[nodiscard]] Vec3 to_screen(Vec3 point) const;
  /// The edge is inside.
  [[nodiscard]] bool contains(Vec3 point) const;
  /// How far one can go from a point along a unit vector and stay in view: `far` at most.
  [[nodiscard]] double distance_to_edge(Vec3 from, Vec3 direction, double far) const;
  /// The point under a screen position, on the plane that faces the camera at `depth`.
  [[nodiscard]] Vec3 on_view_plane(Vec3 screen) const;
  /// The same on level ground at `height`. The sky counts as ground `far` away.
  [[nodiscard]] Vec3 on_ground(Vec3 screen, double height, double far) const;

  Vec3 eye;
  ViewAxes axes;
  Vec3 half;          ///< Half the width and height, at `depth`.
  double depth = 0;   ///< Of the point that the camera is centred on.
  double spread = 0;  ///< How fast the view widens: 1 / `depth` in perspective, else 0.

 private:
  /// The view's width at a depth, as a share of its width at `depth`.
  [[nodiscard]] double widening(double at) const { return spread > 0 ? at * spread : 1; }
};

}  // namespace feelbench
