#pragma once

#include <span>

// Tells dependence on the frame rate from the mere sampling of a frame. Sampling shifts things by
// a frame or two, and its error rises and falls like a saw as the rate changes. Dependence does
// not.
namespace feelbench::auditing {

/// How a slow run differs from a fast one whose input came at the very same times.
struct RateGap {
  double dt = 0;   ///< How much longer the slow run's frames are.
  double gap = 0;  ///< Slow less fast.
};

/// The gap between two series at the slow one's `row` that no shift of up to `slack` rows closes.
/// The fast series has `factor` rows for each.
double gap_beyond_shift(std::span<const double> slow, std::span<const double> fast, int factor,
                        int row, int slack);

/// The part of the gaps that every pair of rates shares, less what their scatter about a straight
/// line in `dt` puts down to sampling: `most_sampling` at most.
double steady_gap(std::span<const RateGap> gaps, double most_sampling);

}  // namespace feelbench::auditing
