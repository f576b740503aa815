#pragma once

#include <optional>

#include "feelbench/motion/solid_mover.hpp"
#include "feelbench/motion/unreal/settings.hpp"

namespace feelbench::unreal {

/// Something walkable under a body.
struct Floor {
  Contact contact;      ///< With the normal of the face, even where the body is on its edge.
  double distance = 0;  ///< How far the body can sink.
  double height = 0;    ///< Of the point that it would touch.
  bool on_edge = false;
};

/// Decides what a body can stand on, for one move.
class FloorFinder {
 public:
  /// `filter` is the one with which `queries` were made.
  FloorFinder(const Settings& settings, ShapeQueries& queries, State& state,
              const BroadPhase& broad_phase, const QueryFilter& filter)
      : settings_(settings),
        queries_(queries),
        state_(state),
        broad_phase_(broad_phase),
        filter_(filter) {}

  /// The floor for a walking body, down to a step below it. An edge over `highest` is none.
  std::optional<Floor> while_walking(Vec3 feet, double highest);
  /// The floor for a body that was `lifted` and moved on, if it is no higher than `highest`.
  std::optional<Floor> after_step(Vec3 feet, double lifted, double highest);
  /// The floor for a falling body that has met something.
  std::optional<Floor> on_landing(Vec3 feet);
  /// The face that a body runs into, if it can walk up it.
  [[nodiscard]] std::optional<Vec3> ramp(const Hit& hit, Vec3 feet, Vec3 direction) const;

 private:
  [[nodiscard]] bool walkable(Vec3 normal) const;
  std::optional<Floor> find(Vec3 feet, double reach, double highest, double deepest_perch);
  [[nodiscard]] double deepest_walking_perch() const {
    return settings_.max_step_height + settings_.perch_additional_height;
  }
  /// Near its rim, a capsule rests on an edge only if there is a floor within `deepest` below.
  bool can_perch(const Floor& floor, const Hit& hit, Vec3 feet, double deepest);
  /// The floor that a cast down by `reach` has met, if that is walkable.
  std::optional<Floor> floor_of(ShapeQueries& queries, const Hit& hit, Vec3 feet,
                                double reach) const;
  /// The floor under a capsule of a lesser radius, with the same feet.
  std::optional<Floor> under_narrower(double radius, Vec3 feet, double reach);

  const Settings& settings_;
  ShapeQueries& queries_;
  State& state_;
  const BroadPhase& broad_phase_;
  QueryFilter filter_;
};

}  // namespace feelbench::unreal
