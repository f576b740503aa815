#pragma once

#include <optional>
#include <span>

#include "feelbench/geometry/narrow_phase.hpp"

namespace feelbench {

/// Any convex shape: the hull of some corners, grown by a box and by a round shape.
struct Convex {
  /// The point that lies furthest along `direction`, before it is grown by the ball.
  [[nodiscard]] Vec3 furthest(Vec3 direction) const;

  std::span<const Vec3> corners{};
  Vec3 half{};
  Round round{};
  std::span<const Hull::Plane> faces{};  ///< Likely normals, if any are known.
};

/// How far a body reaches from its centre along the unit `direction`.
double body_reach(const BodyShape& body, Vec3 direction);

/// A body of any form and a convex shape. Each `point` is the body's centre, from the shape's
/// origin.
class ConvexPair {
 public:
  /// `likely` is a further normal to try, in both senses.
  ConvexPair(const Convex& shape, const BodyShape& body, int dims, Vec3 likely = kUp)
      : shape_(shape), body_(body), dims_(dims), likely_(likely) {}

  /// As `gap_between`.
  [[nodiscard]] Gap gap(Vec3 point, double enough) const;
  /// As `sweep_against`.
  [[nodiscard]] Hit sweep(Vec3 point, ShapeId id, Vec3 motion, double limit) const;
  /// How far along the unit `direction` the body's centre can be while the two touch.
  [[nodiscard]] double reach(Vec3 direction) const;

 private:
  [[nodiscard]] Vec3 furthest(Vec3 direction) const;
  [[nodiscard]] double size() const;
  [[nodiscard]] std::optional<Gap> upright_gap(Vec3 point) const;
  [[nodiscard]] std::optional<Vec3> way_apart(Vec3 point, Vec3 guess) const;

  Convex shape_;
  const BodyShape& body_;
  int dims_;
  Vec3 likely_;
};

}  // namespace feelbench
