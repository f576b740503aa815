#pragma once

#include <cmath>
#include <cstdint>

namespace feelbench {

/// Time as a whole number of 1/705,600,000 s, which the usual frame rates divide.
using Ticks = std::int64_t;
inline constexpr Ticks kTicksPerSecond = 705'600'000;
/// Later than any run's end, yet small enough to add to another time.
inline constexpr Ticks kNever = Ticks{1} << 61;

constexpr double to_seconds(Ticks ticks) {
  return static_cast<double>(ticks) / static_cast<double>(kTicksPerSecond);
}

/// The nearest count, saturating at `kNever` either way.
inline Ticks round_ticks(double ticks) {
  if (!(std::abs(ticks) < static_cast<double>(kNever))) return ticks < 0 ? -kNever : kNever;
  return std::llround(ticks);
}

inline Ticks to_ticks(double seconds) {
  return round_ticks(seconds * static_cast<double>(kTicksPerSecond));
}

/// When something that happens `rate` times a second happens for the nth time.
inline Ticks occurrence(std::int64_t n, double rate) {
  return round_ticks(static_cast<double>(n) * static_cast<double>(kTicksPerSecond) / rate);
}

/// Where a run stands in time.
struct Moment {
  std::int64_t frame = 0;  ///< The row being produced, or between steps the last one produced.
  Ticks now = 0;           ///< That row's time.
  Ticks before = 0;        ///< The previous row's time.
  double frame_dt = 0;     ///< The frame's length in seconds, as scripts see it.
  Ticks move_begin = 0;    ///< The span of the current move: the frame, or one fixed step.
  Ticks move_end = 0;
  std::int64_t fixed_done = 0;  ///< Fixed steps completed before this frame.
  std::int64_t fixed_due = 0;   ///< Fixed steps that fall in this frame.
  /// As `now` and `before`, less the time that long frames have dropped. The game runs on these,
  /// while input, links and measures keep real time.
  Ticks game_now = 0;
  Ticks game_before = 0;
};

}  // namespace feelbench
