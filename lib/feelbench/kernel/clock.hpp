#pragma once

#include <optional>
#include <vector>

#include <utility>
#include "feelbench/base/files.hpp"
#include "feelbench/base/random.hpp"
#include "feelbench/settings/settings.hpp"
#include "feelbench/state/state.hpp"

namespace feelbench {

/// When frames and fixed steps fall.
class Clock {
 public:
  static constexpr double kUsualHz = 60;

  void declare(Fields& clock);
  /// Whether the scenario, or a recording in its place, has said when frames fall.
  [[nodiscard]] bool has_rate() const { return has_rate_; }
  void take_rate(double hz);
  void take_times(const std::vector<Ticks>& row_times);
  /// Unless `max_dt` is given, a long frame then runs no more than so many fixed steps.
  void offer_max_steps(int steps);
  /// Reads any recorded frame times and counts the frames. `fallback_end` serves a clock that gives
  /// no length, when a recording does; it may ask for frames' times.
  void finish(std::uint64_t seed, FileStore& files,
              FunctionRef<std::optional<Ticks>()> fallback_end);

  [[nodiscard]] double hz() const { return hz_; }
  [[nodiscard]] std::optional<double> fixed_hz() const { return fixed_hz_; }
  [[nodiscard]] double fixed_dt() const { return fixed_dt_; }
  [[nodiscard]] bool interpolates() const { return interpolate_ && fixed_hz_; }
  /// The most time by which one frame advances the game, in seconds.
  [[nodiscard]] double max_dt() const { return to_seconds(max_frame_); }
  /// Whether the seed decides when frames fall, so that each seed needs its own model.
  [[nodiscard]] bool is_random() const { return jitter_ > 0; }
  /// Steps in the run; the trace has one row more.
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  /// Bounds on a frame's length, for sizing buffers.
  [[nodiscard]] Ticks shortest_frame() const;
  [[nodiscard]] Ticks longest_frame() const;
  /// The time of a row, also past the run's end.
  [[nodiscard]] Ticks time_of(std::int64_t frame) const;
  /// The first row at or after a time.
  [[nodiscard]] std::int64_t frame_at(Ticks time) const;

  /// Makes the state's moment, and `frame`, `time` and `dt`, those of the step that produces a row.
  void set_frame(State& state, std::int64_t frame) const;
  /// As `set_frame` for the next row, but quicker.
  void advance(State& state) const;

 private:
  struct Hitch {
    double at = 0;
    std::int64_t frame = -1;  ///< The row after which time stalls.
    double seconds = 0;
  };

  [[nodiscard]] Ticks steady_time_of(std::int64_t frame) const;
  [[nodiscard]] std::int64_t fixed_steps_by(Ticks time) const;
  void find_dropped_time();
  [[nodiscard]] Ticks dropped_by(std::int64_t frame) const;
  void advance_unevenly(State& state) const;
  void fill_moment(State& state) const;
  void read_frame_times(FileStore& files);

  Place place_;
  double hz_ = kUsualHz;
  bool has_rate_ = false;
  std::optional<double> seconds_;
  std::int64_t frames_ = -1;
  std::optional<double> fixed_hz_;
  bool interpolate_ = false;
  double jitter_ = 0;
  std::optional<double> script_dt_;
  std::optional<double> max_dt_;
  std::optional<int> max_steps_;
  std::vector<Hitch> hitches_;
  std::vector<double> frame_lengths_;
  SourceText frame_times_file_;

  std::vector<Ticks> recorded_;
  Ticks max_frame_ = kNever;
  bool drops_time_ = false;
  /// The time dropped by each row of `recorded_`, and by the end of each frame that has a hitch.
  std::vector<Ticks> dropped_in_lap_;
  std::vector<std::pair<std::int64_t, Ticks>> dropped_in_hitches_;
  Random jitter_stream_;
  Ticks period_ = 0;      ///< Set if every frame is this long.
  bool is_even_ = false;  ///< Whether, also, no time is dropped and there is no fixed step.
  double steady_dt_ = 0;
  double fixed_dt_ = 0;
};

}  // namespace feelbench
