#pragma once

#include "feelbench/core/maths.hpp"
#include "feelbench/world/pieces.hpp"

// How one body meets one piece. The piece is grown by the body's core, which leaves a point, the
// feet, to be tested against it, rounded by the body's radius.

namespace feelbench {

inline constexpr Vec3 kUp{0, 1, 0};

/// A box is a core with no radius; a capsule is an upright segment with one.
struct BodyShape {
  Vec3 half;  ///< Of the core.
  double radius = 0;
  double centre = 0;  ///< Its height above the feet.

  static constexpr BodyShape box(Vec3 size) { return {size * 0.5, 0, size.y * 0.5}; }
  /// It is never lower than it is wide.
  static constexpr BodyShape capsule(double radius, double height) {
    const double centre = std::max(height * 0.5, radius);
    return {{0, centre - radius, 0}, radius, centre};
  }
  /// Half the lesser of its width and its height.
  [[nodiscard]] constexpr double girth() const { return std::min(half.x, half.y) + radius; }
  constexpr bool operator==(const BodyShape&) const = default;
};

constexpr Box bounds_of(const BodyShape& shape, Vec3 feet) {
  const Vec3 centre = feet + kUp * shape.centre;
  return Box{centre, centre}.grown(shape.half).grown(shape.radius);
}

/// A piece at one moment, as one body sees it.
struct Obstacle {
  Box core;  ///< Where the feet are if the body's core meets the piece's bounds.
  PieceId piece = kNoPiece;
  std::int32_t hull = -1;
  bool one_way = false;
  bool moves = false;
};

constexpr Obstacle make_obstacle(const Piece& piece, PieceId id, const BodyShape& shape,
                                 Vec3 offset) {
  const Box core = piece.bounds.moved(offset).grown(shape.half).moved({0, -shape.centre, 0});
  return {core, id, piece.hull, (piece.tags & kOneWayTag) != 0, piece.track >= 0};
}

/// The shortest way between a body and a piece, or out of it.
struct Gap {
  double size = 0;  ///< Negative if they overlap.
  Vec3 normal;      ///< Towards the body.
  int span = 2;     ///< Of the piece's nearest part, at most: 0 a corner, 1 an edge, 2 a face.
};

/// Where a moving body first touches a piece.
struct Hit {
  double fraction = kInfinity;  ///< Of the motion.
  Vec3 normal{};
  PieceId piece = kNoPiece;
  bool inside = false;  ///< It overlapped the piece from the start; `normal` is the way out.

  [[nodiscard]] bool found() const { return piece != kNoPiece; }
};

/// A flat side of a piece.
struct Face {
  Vec3 normal;
  double top = 0;  ///< The height of its highest corner.
};

/// If the gap is over `enough`, the result may be any lower bound that is too.
Gap gap_between(const Pieces& pieces, const Obstacle& obstacle, const BodyShape& shape, Vec3 feet,
                double enough);

/// A body that only touches a piece does not overlap it, unless the body is a point.
inline bool overlap(const Pieces& pieces, const Obstacle& obstacle, const BodyShape& shape,
                    Vec3 feet) {
  const double gap = gap_between(pieces, obstacle, shape, feet, 0).size;
  return gap < 0 || (gap == 0 && shape.centre == 0);
}

/// Finds nothing past `limit`, a fraction of the motion. Sliding along a surface is no hit.
Hit sweep_against(const Pieces& pieces, const Obstacle& obstacle, const BodyShape& shape, Vec3 feet,
                  Vec3 motion, double limit);

/// Of the faces that a body touches at `feet`, the one that most opposes `direction`.
Face face_touched(const Pieces& pieces, const Obstacle& obstacle, const BodyShape& shape, Vec3 feet,
                  Vec3 normal, Vec3 direction);

/// How far along `direction` the feet can be while the body still touches the piece.
double reach_along(const Pieces& pieces, const Obstacle& obstacle, const BodyShape& shape,
                   Vec3 direction);

}  // namespace feelbench
