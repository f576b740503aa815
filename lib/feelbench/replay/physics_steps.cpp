#include "feelbench/replay/physics_steps.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

/// Rows that share a phase. A game's steps slip against its frames in a long recording.
constexpr std::size_t kBlockRows = 512;
/// The share of the spikes that a rate may leave unexplained.
constexpr double kUnexplained = 0.25;

/// Sums how far each speed stands out above both of its neighbours, or below both. Starts, stops
/// and ramps add nothing, while a row with a step more or less than the others does.
struct Spikes {
  void add(double speed) {
    const double rise = last - before_last;
    const double fall = last - speed;
    if (rise * fall > 0) {
      const double size = std::min(std::abs(rise), std::abs(fall));
      sum += size;
      if (size > 0.02 * last) ++count;
    }
    before_last = last;
    last = speed;
  }

  double sum = 0;
  int count = 0;
  double before_last = kNull;
  double last = kNull;
};

/// Step n is due at (n - phase) / hz.
struct StepGrid {
  [[nodiscard]] double steps_by(double seconds) const { return std::floor(seconds * hz + phase); }

  double hz = 0;
  double phase = 0;
  double spikes = kInfinity;  ///< What it leaves unexplained.
};

class StepSearch {
 public:
  StepSearch(const std::vector<Ticks>& times, const std::vector<double>& distances)
      : distances_(distances) {
    seconds_.reserve(times.size());
    for (const Ticks time : times) seconds_.push_back(to_seconds(time));
  }

  [[nodiscard]] std::size_t end_of(std::size_t block) const {
    return std::min(block + kBlockRows, seconds_.size());
  }

  /// With each row's distance spread over the row's own length.
  [[nodiscard]] Spikes spikes_by_frames(std::size_t block) const {
    Spikes spikes;
    for (std::size_t row = block; row < end_of(block); ++row)
      spikes.add(distances_[row] / (seconds_[row] - seconds_[row - 1]));
    return spikes;
  }

  /// The best of the phases around the circle that leaves fewer spikes than `to_beat`.
  [[nodiscard]] StepGrid fit_phase(std::size_t block, double hz, double to_beat) const {
    constexpr int kPhases = 48;
    StepGrid best{hz, 0, to_beat};
    // The odd offset keeps the rows of a steady rate off the very moment of a step.
    for (int i = 0; i < kPhases; ++i) improve(best, block, (i + 0.0137) / kPhases);
    for (double width = 1.0 / kPhases; width > 1e-4 && best.spikes < to_beat; width /= 8) {
      const double middle = best.phase;
      for (int i = -8; i <= 8; ++i) improve(best, block, middle + i * width / 8);
    }
    return best;
  }

  void count_steps(std::size_t block, const StepGrid& grid, PhysicsSteps& steps) const {
    for (std::size_t row = block; row < end_of(block); ++row) {
      const double done = grid.steps_by(seconds_[row]);
      steps.counts[row] = static_cast<int>(done - grid.steps_by(seconds_[row - 1]));
      steps.times[row] =
          occurrence(static_cast<std::int64_t>(done), grid.hz) - to_ticks(grid.phase / grid.hz);
    }
    if (block == 1) steps.times[0] = steps.times[1] - occurrence(steps.counts[1], grid.hz);
  }

 private:
  void improve(StepGrid& best, std::size_t block, double phase) const {
    const StepGrid grid{best.hz, phase};
    Spikes spikes;
    double done = grid.steps_by(seconds_[block - 1]);
    for (std::size_t row = block; row < end_of(block) && spikes.sum < best.spikes; ++row) {
      const double steps = grid.steps_by(seconds_[row]) - done;
      done += steps;
      if (steps > 0) {
        spikes.add(distances_[row] * grid.hz / steps);
      } else if (distances_[row] > 0) {
        spikes.sum += distances_[row] / (seconds_[row] - seconds_[row - 1]);
      }
    }
    if (spikes.sum < best.spikes) best = {best.hz, phase, spikes.sum};
  }

  std::vector<double> seconds_;
  const std::vector<double>& distances_;
};

/// The usual ones come first, since a short movement fits their neighbours as well.
std::vector<double> physics_rates(std::optional<double> likely_hz) {
  std::vector<double> rates{50, 60, 30, 120, 100, 20, 25, 40, 90, 64, 128, 240, 200};
  if (likely_hz) rates.insert(rates.begin(), *likely_hz);
  for (int hz = 10; hz <= 250; ++hz) rates.push_back(hz);
  // Unity is given a step's length, and not a rate.
  for (int ms = 4; ms <= 50; ++ms) rates.push_back(1000.0 / ms);
  return rates;
}

/// The median of the distances a step, over a row that moved and two such rows on either side.
double usual_stride(const std::vector<double>& strides, std::size_t index) {
  std::array<double, 5> around{};
  const std::size_t first = std::min(std::max<std::size_t>(index, 2) - 2, strides.size() - 5);
  std::copy_n(strides.begin() + static_cast<std::ptrdiff_t>(first), 5, around.begin());
  std::sort(around.begin(), around.end());
  return around[2];
}

/// A step that is due at about a row's own time may have fallen on either side of it. Where the
/// body moves, its distances tell which.
void settle_close_calls(PhysicsSteps& steps, const std::vector<Ticks>& times,
                        const std::vector<double>& distances) {
  const std::vector<int> expected = steps.counts;
  std::vector<std::size_t> moving;
  std::vector<double> strides;
  for (std::size_t row = 1; row < times.size(); ++row) {
    if (!(distances[row] > 0)) continue;
    steps.counts[row] = std::max(expected[row], 1);
    moving.push_back(row);
    strides.push_back(distances[row] / steps.counts[row]);
  }
  const Ticks period = occurrence(1, steps.hz);
  for (std::size_t i = 0; i < moving.size() && moving.size() >= 5; ++i) {
    const std::size_t row = moving[i];
    const double count = distances[row] / usual_stride(strides, i);
    const double whole = std::round(count);
    const double due = to_seconds(times[row] - times[row - 1]) * steps.hz;
    // After a long frame an engine drops steps, so there may be any number too few.
    if (whole >= 1 && whole < due + 1.1 && std::abs(count - whole) < 0.02 * whole)
      steps.counts[row] = static_cast<int>(whole);
    if (i > 0 && times[row - 1] - times[moving[i - 1]] < period + period / 10) {
      for (std::size_t idle = moving[i - 1] + 1; idle < row; ++idle) steps.counts[idle] = 0;
    }
  }
  for (std::size_t row = 1; row < times.size(); ++row) {
    const Ticks last = steps.times[row - 1];
    if (steps.counts[row] == 0) {
      steps.times[row] = last;
    } else if (steps.counts[row] != expected[row] || steps.times[row] <= last) {
      steps.times[row] = std::max(steps.times[row], last + period * steps.counts[row]);
    }
  }
}

}  // namespace

std::optional<PhysicsSteps> find_physics_steps(const std::vector<Ticks>& times,
                                               const std::vector<double>& distances,
                                               std::optional<double> likely_hz) {
  const StepSearch search(times, distances);
  std::size_t roughest = 1;
  Spikes worst;
  double all_spikes = 0;
  for (std::size_t block = 1; block < times.size(); block += kBlockRows) {
    const Spikes spikes = search.spikes_by_frames(block);
    all_spikes += spikes.sum;
    if (spikes.count < 2 || spikes.sum <= worst.sum) continue;
    worst = spikes;
    roughest = block;
  }
  if (worst.count == 0) return std::nullopt;

  std::optional<double> rate;
  double to_beat = 2 * kUnexplained * worst.sum;
  for (const double hz : physics_rates(likely_hz)) {
    const StepGrid grid = search.fit_phase(roughest, hz, to_beat);
    if (grid.spikes >= to_beat) continue;
    rate = hz;
    to_beat = grid.spikes / 2;
    if (grid.spikes < 0.01 * worst.sum) break;
  }
  if (!rate) return std::nullopt;

  PhysicsSteps steps{*rate, std::vector<int>(times.size()), times};
  double unexplained = 0;
  for (std::size_t block = 1; block < times.size(); block += kBlockRows) {
    const StepGrid grid = search.fit_phase(block, *rate, kInfinity);
    unexplained += grid.spikes;
    search.count_steps(block, grid, steps);
  }
  if (unexplained > kUnexplained * all_spikes) return std::nullopt;
  settle_close_calls(steps, times, distances);
  return steps;
}

}  // namespace feelbench
