#pragma once

#include "feelbench/profile/subject.hpp"

namespace feelbench::profiling {

/// A whole height near `wanted` from which the actor can be dropped. It is less where the game has
/// a ceiling, above which it ends the player's life or moves it; 0 if there is none at all.
double allowed_height(const Subject& subject, double wanted);

/// The speed at which a long drop levels off.
Reading fall_speed(const Subject& subject);

}  // namespace feelbench::profiling
