#pragma once

#include <optional>
#include <vector>

#include "feelbench/geometry/convex_pair.hpp"
#include "feelbench/motion/godot/probes.hpp"

// Where a motion test on Jolt differs from one on Godot Physics, at the project's default settings.

namespace feelbench::godot::jolt {

/// As `godot::probe_for`, with as many probes as place a hit to about a millimetre.
Bracket probe_for(double fraction, double metres);

/// The bodies and solids of a world as Jolt sees them. It rounds the edges of boxes and hulls, by
/// shrinking each and growing it again by a ball.
class Rounding {
 public:
  Rounding(const ShapeSet& solids, double metre);

  /// As the queries' own.
  [[nodiscard]] Gap gap(const ShapeQueries& queries, const Obstacle& obstacle, Vec3 feet,
                        double enough) const;
  [[nodiscard]] Hit sweep(const ShapeQueries& queries, const Obstacle& obstacle, Vec3 feet,
                          Vec3 motion) const;

 private:
  struct ShrunkHull {
    std::vector<Vec3> corners;
    double radius = 0;
  };
  struct Pair {
    Obstacle obstacle;
    BodyShape body;
    std::optional<Convex> hull{};
  };

  [[nodiscard]] double radius_for(Vec3 half) const;
  [[nodiscard]] ShrunkHull shrink(const Hull& hull) const;
  [[nodiscard]] Pair pair_of(const ShapeQueries& queries, const Obstacle& obstacle) const;

  double metre_;
  std::vector<ShrunkHull> hulls_;
};

}  // namespace feelbench::godot::jolt
