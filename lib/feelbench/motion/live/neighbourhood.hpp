#pragma once

#include <span>
#include <utility>
#include <vector>

#include "feelbench/geometry/shape_queries.hpp"
#include "feelbench/motion/live/scene.hpp"

namespace feelbench::live {

/// The solids around one body, copied into the fixed set that movers work on. It serves until the
/// body leaves its region, or a collider in that changes.
class Neighbourhood {
 public:
  /// A piece of a collider, by its id in that collider's own shapes.
  struct Piece {
    ColliderId collider = -1;
    ShapeId shape = kNoShape;
    bool operator==(const Piece&) const = default;
  };

  /// `own` are the body's colliders, which may go anywhere in `area`. Solids keep their velocities
  /// if they `move`. Returns the pieces as they were, if they have been gathered anew.
  std::optional<std::vector<Piece>> cover(LiveScene& scene, std::span<const ColliderId> own,
                                          const Box& area, Layers mask, bool move);

  [[nodiscard]] ShapeQueries queries(Ticks time);
  /// From the origin of the body's first collider to the place that `queries` take as its feet.
  [[nodiscard]] Vec3 to_feet() const;
  [[nodiscard]] const Piece& piece(ShapeId id) const { return pieces_[index_of(id)]; }
  /// The id that a piece has now, with the body's part that `old` names; none if it has gone.
  [[nodiscard]] ShapeId renumbered(ShapeId old, const std::vector<Piece>& before) const;
  /// The body's collider that meets an obstacle, and where on it the two touch.
  [[nodiscard]] ColliderId own_collider(ShapeId id) const { return owners_[own_part_of(id)]; }
  [[nodiscard]] Vec3 touching_point(ShapeId id, Vec3 origin, Vec3 normal) const;

 private:
  using Revisions = std::vector<std::pair<ColliderId, std::uint64_t>>;

  void list_neighbours(LiveScene& scene, ColliderId own, Layers mask);
  void gather(const LiveScene& scene, bool move);
  void take_body(const LiveScene& scene, std::span<const ColliderId> own);

  Box region_{{1, 1, 1}, {0, 0, 0}};
  Revisions gathered_;
  Revisions listed_;
  ShapeSet shapes_{3};
  std::vector<Piece> pieces_;

  std::vector<ConvexForm> forms_;
  std::vector<BodyPart> parts_;
  std::vector<ColliderId> owners_;
  BroadPhase broad_phase_;
  State state_;
};

}  // namespace feelbench::live
