#include "feelbench/replay/recorded_ground.hpp"

#include <algorithm>

namespace feelbench {
namespace {

double height_range(const std::vector<double>& heights) {
  const auto [lowest, highest] = std::minmax_element(heights.begin(), heights.end());
  return *highest - *lowest;
}

/// Grounds the stretches that never come down: a walk up a slope or a step, and mere trembling.
void ground_climbs(const std::vector<double>& heights, std::vector<double>& grounded) {
  const double margin = 2e-3 * height_range(heights);
  std::size_t start = heights.size();
  for (std::size_t end = 0; end < heights.size(); ++end) {
    if (grounded[end] == 0) continue;
    bool climbs = true;
    for (std::size_t row = start; row < end; ++row)
      climbs = climbs && heights[row] <= heights[end] + margin;
    for (std::size_t row = start; climbs && row < end; ++row) grounded[row] = 1;
    start = end;
  }
}

}  // namespace

std::vector<double> guess_grounded(const std::vector<double>& heights,
                                   const std::vector<Ticks>& times) {
  // A jump in whole pixels stays level for a while at its top, and briefly on either side of it.
  constexpr double kLongestTop = 0.4;
  constexpr double kLongestPause = 0.1;
  const double level = 2e-4 * height_range(heights);
  std::vector<double> grounded(heights.size());
  std::size_t last_ground = 0;
  for (std::size_t first = 0, last = 0; first < heights.size(); first = ++last) {
    while (last + 1 < heights.size() && std::abs(heights[last + 1] - heights[last]) <= level)
      ++last;
    const bool rose = first > 0 && heights[first] > heights[first - 1];
    const bool falls = last + 1 < heights.size() && heights[last + 1] < heights[last];
    // One low row is a landing only at the ground's height; elsewhere it is a jump in the air.
    const bool low =
        !rose && !falls &&
        (last > first || std::abs(heights[first] - heights[last_ground]) <= 10 * level);
    const bool top = rose && falls;
    if (!low && to_seconds(times[last] - times[first]) < (top ? kLongestTop : kLongestPause))
      continue;
    for (std::size_t row = first; row <= last; ++row) grounded[row] = 1;
    last_ground = last;
  }
  ground_climbs(heights, grounded);
  return grounded;
}

bool flights_go_down(const std::vector<double>& heights, const std::vector<double>& grounded) {
  const double margin = 0.01 * height_range(heights);
  bool dips = false;
  std::size_t start = heights.size();
  for (std::size_t row = 0; row < heights.size(); ++row) {
    if (grounded[row] == 0) continue;
    for (std::size_t in_air = start + 1; in_air < row; ++in_air) {
      if (heights[in_air] > std::max(heights[start], heights[row]) + margin) return false;
      dips = dips || heights[in_air] < std::min(heights[start], heights[row]) - margin;
    }
    start = row;
  }
  return dips;
}

}  // namespace feelbench
