#pragma once

#include <vector>

#include "feelbench/replay/recording_source.hpp"

namespace feelbench {

struct Actor;
struct Model;

/// Puts a recording's `input.*` columns on an actor's timeline, and returns those columns. As in a
/// trace, a row holds the input that acted in the step up to that row.
std::vector<const RecordedColumn*> play_recorded_input(const RecordingSource& source,
                                                       const Model& model, Actor& actor);

}  // namespace feelbench
