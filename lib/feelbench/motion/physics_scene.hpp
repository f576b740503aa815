#pragma once

#include <optional>

#include "feelbench/kernel/draw_list.hpp"
#include "feelbench/motion/collider.hpp"
#include "feelbench/settings/json.hpp"

// What the physics adds to a scene. Vectors have `dims` parts.
//
//   "solids":   [{"box": {"min", "max"}, "convex": [points], "one_way": flag, "tags": [names],
//                 "track": {"period": seconds, "legs": [{"begins": seconds, "from", "velocity"}]}}]
//   "triggers": the same, with "name" in place of "one_way"
//   "bodies":   {ACTOR: {"box": size} or {"capsule": {"radius", "height"}}}
//
// "box" is always there, and bounds the shape as it starts. "convex" is there unless the shape is
// that box, and in 2D runs anticlockwise round it. "track" is there if the shape moves: at time t,
// taken modulo a period above 0, it is offset by from + velocity * (t - begins) of the last leg
// that has begun. An actor without a body is not listed. A body of several shapes, or of one with
// an offset, is {"shapes": [...]}, and each has its "offset".

namespace feelbench {

/// Adds the solids and triggers that move, as they stand at `time`; without one, all the others.
void draw_world(const World& world, std::optional<Ticks> time, DrawList& list);
/// Gives an actor's geom the shape of its body, and adds one for each further shape.
void draw_body(const Collider& collider, const State& state, int actor, DrawList& list);

void describe_world(const World& world, Json& scene);
/// Null for a point.
Json describe_body(const Collider& collider, int dims);

}  // namespace feelbench
