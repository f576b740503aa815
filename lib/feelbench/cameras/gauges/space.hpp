#pragma once

#include <algorithm>

#include "feelbench/base/maths.hpp"
#include "feelbench/cameras/rig.hpp"

// A camera's gauges are compiled for two kinds of space. Both give the same bits, and the flat one
// takes half the work.

namespace feelbench {

/// For any camera.
struct AnySpace {
  using Vec = Vec3;
  using View = CameraView;
  static constexpr bool kOneTarget = false;

  static Vec3 point(Vec3 world) { return world; }
  static const CameraView& view(const RigState& camera) { return camera.view; }
};

/// For a 2D camera that never rolls, and has one target.
struct FlatSpace {
  static constexpr bool kOneTarget = true;

  struct Vec {
    double x = 0;
    double y = 0;

    bool operator==(const Vec&) const = default;
    friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec operator*(Vec a, double s) { return {a.x * s, a.y * s}; }
    friend double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
    friend double length_squared(Vec a) { return dot(a, a); }
    friend double length(Vec a) { return std::sqrt(dot(a, a)); }
  };

  /// As `CameraView`.
  struct View {
    [[nodiscard]] Vec to_screen(Vec point) const {
      return {(point.x - eye.x) / half.x, (point.y - eye.y) / half.y};
    }
    [[nodiscard]] bool contains(Vec point) const {
      return std::abs(point.x - eye.x) <= half.x * kEdgeSlack &&
             std::abs(point.y - eye.y) <= half.y * kEdgeSlack;
    }
    /// From a point that it contains.
    [[nodiscard]] double distance_to_edge(Vec from, Vec direction, double far) const {
      const auto limit = [&](double at, double reach, double heading) {
        if (heading > 0) far = std::min(far, (reach - at) / heading);
        if (heading < 0) far = std::min(far, (reach + at) / -heading);
      };
      limit(from.x - eye.x, half.x, direction.x);
      limit(from.y - eye.y, half.y, direction.y);
      return std::max(far, 0.0);
    }

    Vec eye;
    Vec half;
  };

  static Vec point(Vec3 world) { return {world.x, world.y}; }
  static View view(const RigState& camera) {
    return {point(camera.view.eye), point(camera.view.half)};
  }
};

}  // namespace feelbench
