#include "feelbench/profile/subject.hpp"

namespace feelbench::profiling {

const Track& Subject::play(const Trial& trial) const {
  const Track& track = arena.play(trial, controls.staging);
  if (controls_are_fresh || trial.height > 0) return track;
  const double moved = track.y(controls.wait) - track.y(controls.wait - arena.frames(0.1));
  if (std::abs(moved) > height_tolerance(track)) throw StaleControls{};
  return track;
}

}  // namespace feelbench::profiling
