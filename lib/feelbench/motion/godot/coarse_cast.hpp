#pragma once

#include "feelbench/motion/godot/probes.hpp"

namespace feelbench::godot {

/// The cast of Godot Physics in 3D. Rounding can end its search for a distance early, so a round
/// body may go some millimetres into a large face unnoticed.
Bracket coarse_cast(ShapeQueries& queries, Vec3 feet, Vec3 motion);

}  // namespace feelbench::godot
