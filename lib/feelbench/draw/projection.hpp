#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "feelbench/cameras/view.hpp"

namespace feelbench {

/// The way from the world to a flat picture.
class Projection {
 public:
  /// Without perspective: a point lies at its dot products with these.
  Projection(Vec3 right, Vec3 up);
  /// Through a camera's geom, to a screen that runs from -1 to 1.
  static Projection through(Vec3 eye, std::span<const Vec3> frustum);

  [[nodiscard]] const ViewAxes& axes() const { return view_.axes; }
  /// NaN for a point behind an eye.
  [[nodiscard]] Vec3 project(Vec3 point) const;
  /// The outline of the hull of `points`, anticlockwise. What is behind an eye is cut away.
  [[nodiscard]] std::vector<Vec3> outline(std::span<const Vec3> points) const;

 private:
  explicit Projection(const CameraView& view) : view_(view) {}
  /// How far a point lies beyond the near plane.
  [[nodiscard]] double clearance(Vec3 point) const;

  CameraView view_;
};

/// "side", "top", "isometric" and, in 3D, "front".
std::vector<std::pair<std::string, Projection>> standard_views(int dims, Vec3 isometric_tile);

}  // namespace feelbench
