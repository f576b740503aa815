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

/// How much of the first pair's gap is dependence: none unless all pairs differ the same way, by
/// more than their scatter about a straight line in `dt`, or by more than `most_sampling`.
double steady_gap(std::span<const RateGap> gaps, double most_sampling);

/// The gap that is too small to matter, given how a series has moved since it last rested with
/// none.
class Allowance {
 public:
  /// It allows `least`, or `share` of the farthest travel within `pace_rows`.
  Allowance(std::span<const double> series, std::size_t pace_rows, double least, double share)
      : series_(series), pace_rows_(pace_rows), least_(least), share_(share) {}

  /// Takes in each row from 1 on, with the gap there.
  void advance(std::size_t row, double gap);
  [[nodiscard]] double at(std::size_t row) const;
  /// Leaves out a lone step, which may be a teleport.
  [[nodiscard]] double longest_step() const { return longest_step_; }

 private:
  std::span<const double> series_;
  std::size_t pace_rows_;
  double least_;
  double share_;
  std::size_t rested_ = 0;
  double travel_ = 0;
  double last_step_ = 0;
  double longest_step_ = 0;
  double reversed_step_ = 0;  ///< The longest that the next step went back on.
};

}  // namespace feelbench::auditing
