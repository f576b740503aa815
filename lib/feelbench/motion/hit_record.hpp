#pragma once

#include "feelbench/motion/space.hpp"
#include "feelbench/script/value.hpp"

namespace feelbench {

/// The result "{hit, distance, normal: vector, point: vector, collider}" of a script's function.
class HitRecord {
 public:
  HitRecord(const Space& space, const script::Value& record)
      : space_(space),
        hit_(record.members[0].value.slots[0]),
        distance_(record.members[1].value.slots[0]),
        normal_{record.members[2].value.slots[0]},
        point_{record.members[3].value.slots[0]},
        collider_(record.members[4].value.slots[0]) {}

  void set(State& state, ShapeId shape, double distance, Vec3 normal, Vec3 point) const {
    state.set_flag(hit_, shape != kNoShape);
    state[distance_] = distance;
    state.set(normal_, normal);
    state.set(point_, point);
    state[collider_] = space_.collider_of(shape);
  }
  void miss(State& state, double distance, Vec3 point) const {
    set(state, kNoShape, distance, {}, point);
  }

 private:
  const Space& space_;
  Slot hit_;
  Slot distance_;
  VecSlot normal_;
  VecSlot point_;
  Slot collider_;
};

}  // namespace feelbench
