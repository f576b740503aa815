#include "feelbench/kernel/clock.hpp"

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/trace/table.hpp"

namespace feelbench {
namespace {

constexpr Range kRate = between(0.001, 1e6, "Hz");
constexpr Range kFrameLength = between(1e-6, 1000, "s");
constexpr double kLongestRun = 1e9;
/// Unity's `Time.maximumDeltaTime`.
constexpr double kUsualMaxDt = 1.0 / 3;

}  // namespace

void Clock::declare(Fields& clock) {
  place_ = clock.self().place();
  Setting hz = clock.key("hz", "Frames a second; with a recording, its own by default.");
  hz.number(hz_, kRate);
  has_rate_ = hz.given();
  clock.key("seconds", "The run's length; it ends on the first frame at or after this time.")
      .number(seconds_, between(0, kLongestRun, "s"));
  clock.key("frames", "The run's length in frames, in place of `seconds`.")
      .integer(frames_, between(0, limits::kFrames));
  clock.self().check(!seconds_ || frames_ < 0, "give `seconds` or `frames`, not both");
  clock.key("fixed_hz", "Runs bodies and `fixed_update` on an accumulator at this rate.")
      .number(fixed_hz_, kRate);
  clock.key("interpolate", "Draws bodies between their last two fixed steps.").flag(interpolate_);
  Setting jitter =
      clock.key("jitter", "A frame is longer or shorter by up to this much, at random.");
  jitter.number(jitter_, at_least(0, "s"));
  jitter.check(jitter_ < 0.99 / hz_,
               fmt::format("must be shorter than a frame, {:.4g} s", 1 / hz_));
  clock.key("dt", "The `dt` that scripts and movers see, if not the frame's true length.")
      .number(script_dt_, kFrameLength);
  clock
      .key("max_dt",
           "A longer frame advances the game by only this much. By default it is 8 fixed steps "
           "with a `godot` mover, as in Godot, and otherwise 1/3 s, as in Unity.")
      .number(max_dt_, kFrameLength);
  clock.key("hitches", "Frames that take too long.").list([&](Setting& item) {
    item.object([&](Fields& fields) {
      if (std::ssize(hitches_) == limits::kHitches) {
        fail(item.place(), "clock.hitches: past the limit of {}; use `frame_times`",
             limits::kHitches);
      }
      Hitch& hitch = hitches_.emplace_back();
      fields.required("at", "The long frame is the first to begin at or after this time.")
          .number(hitch.at, between(0, kLongestRun, "s"));
      fields.required("seconds", "How much longer than usual it takes.")
          .number(hitch.seconds, kFrameLength);
    });
  });
  const auto lengths = [&](Setting& list) {
    list.list(
        [&](Setting& item) { item.number(frame_lengths_.emplace_back(1 / hz_), kFrameLength); });
  };
  Setting times = clock.key("frame_times",
                            "Recorded frame lengths, repeated as needed: a list, or a CSV file "
                            "with a column `dt`, `ms` or `time`.");
  times.either({{Json::Kind::list, lengths},
                {Json::Kind::text, [&](Setting& path) { path.file(frame_times_file_); }}});
  times.check(!times.given() || jitter_ == 0, "cannot be combined with `jitter`");
  has_rate_ = has_rate_ || times.given() || jitter_ > 0;
}

void Clock::take_rate(double hz) {
  hz_ = hz;
  has_rate_ = true;
}

void Clock::take_times(const std::vector<Ticks>& row_times) {
  for (std::size_t row = 1; row < row_times.size(); ++row)
    frame_lengths_.push_back(to_seconds(row_times[row] - row_times[row - 1]));
  take_rate(static_cast<double>(frame_lengths_.size()) / to_seconds(row_times.back()));
  // The game has dropped its own time already.
  if (!max_dt_) max_dt_ = kLongestRun;
}

void Clock::offer_max_steps(int steps) { max_steps_ = std::min(max_steps_.value_or(steps), steps); }

void Clock::read_frame_times(FileStore& files) {
  const std::string& path = frame_times_file_.text;
  frame_lengths_ = *files.cached<std::vector<double>>("frame times:" + path, [&] {
    const Table table =
        Table::parse(files.text(path, frame_times_file_.place), path, {"dt", "ms", "time"});
    const bool stamps = !table.find("dt") && !table.find("ms");
    const bool milliseconds = !stamps && !table.find("dt");
    const std::size_t column = table.require(stamps ? "time" : milliseconds ? "ms" : "dt");
    std::vector<double> lengths;
    for (std::size_t row = stamps ? 1 : 0; row < table.rows(); ++row) {
      const double value = table.number(row, column) - (stamps ? table.number(row - 1, column) : 0);
      lengths.push_back(milliseconds ? value / 1000 : value);
      if (lengths.back() < kFrameLength.min || lengths.back() > kFrameLength.max) {
        fail(table.place(row), "a frame must last from {} to {} s, but this one lasts {}",
             kFrameLength.min, kFrameLength.max, lengths.back());
      }
    }
    if (lengths.empty()) fail(Place::in(path), "there are no frame times");
    return lengths;
  });
}

void Clock::find_dropped_time() {
  const double usual = max_steps_ ? *max_steps_ / fixed_hz_.value_or(kUsualHz) : kUsualMaxDt;
  // The rate that the user chose is never slowed, however low it is.
  max_frame_ = std::max(to_ticks(max_dt_.value_or(usual)), to_ticks(1 / hz_ + jitter_) + 2);
  drops_time_ = longest_frame() > max_frame_;
  if (!drops_time_) return;
  const auto excess = [&](Ticks length) { return std::max<Ticks>(length - max_frame_, 0); };
  for (std::size_t row = 0; row < recorded_.size(); ++row) {
    dropped_in_lap_.push_back(
        row == 0 ? 0 : dropped_in_lap_.back() + excess(recorded_[row] - recorded_[row - 1]));
  }
  Ticks dropped = 0;
  for (const Hitch& hitch : hitches_) {
    const std::int64_t row = hitch.frame + 1;
    if (!dropped_in_hitches_.empty() && dropped_in_hitches_.back().first == row) continue;
    dropped += excess(time_of(row) - time_of(row - 1)) -
               excess(steady_time_of(row) - steady_time_of(row - 1));
    dropped_in_hitches_.emplace_back(row, dropped);
  }
}

Ticks Clock::dropped_by(std::int64_t frame) const {
  Ticks dropped = 0;
  for (const auto& [row, total] : dropped_in_hitches_) {
    if (row <= frame) dropped = total;
  }
  if (recorded_.empty() || frame <= 0) return dropped;
  const std::int64_t count = std::ssize(frame_lengths_);
  return dropped + frame / count * dropped_in_lap_.back() +
         dropped_in_lap_[static_cast<std::size_t>(frame % count)];
}

void Clock::finish(std::uint64_t seed, FileStore& files,
                   FunctionRef<std::optional<Ticks>()> fallback_end) {
  jitter_stream_ = Random(seed, "$clock");
  if (!frame_times_file_.text.empty()) read_frame_times(files);
  if (!frame_lengths_.empty()) recorded_.push_back(0);
  for (const double length : frame_lengths_)
    recorded_.push_back(recorded_.back() + to_ticks(length));

  // Each hitch delays the frames that later ones fall on.
  std::vector<Hitch> pending = std::move(hitches_);
  hitches_.clear();
  std::stable_sort(pending.begin(), pending.end(),
                   [](const Hitch& a, const Hitch& b) { return a.at < b.at; });
  for (Hitch& hitch : pending) {
    hitch.frame = frame_at(to_ticks(hitch.at));
    hitches_.push_back(hitch);
  }

  if (recorded_.empty() && hitches_.empty() && jitter_ == 0) {
    steady_dt_ = 1 / hz_;
    const double period = kTicksPerSecond / hz_;
    if (std::floor(period) == period) period_ = static_cast<Ticks>(period);
  }
  if (script_dt_) steady_dt_ = *script_dt_;
  find_dropped_time();
  is_even_ = period_ != 0 && !drops_time_ && !fixed_hz_;
  if (fixed_hz_) {
    fixed_dt_ = 1 / *fixed_hz_;
    if (to_seconds(std::min(longest_frame(), max_frame_)) * *fixed_hz_ >
        limits::kFixedStepsPerFrame) {
      fail(place_, "clock.fixed_hz gives more than the limit of {} fixed steps in a frame",
           limits::kFixedStepsPerFrame);
    }
  }

  if (frames_ < 0 && seconds_) frames_ = frame_at(to_ticks(*seconds_));
  if (const auto end = frames_ < 0 ? fallback_end() : std::nullopt) frames_ = frame_at(*end);
  if (frames_ < 0 && !recorded_.empty()) frames_ = std::ssize(frame_lengths_);
  if (frames_ < 0) fail(place_, "the scenario needs a length: give clock.seconds or clock.frames");
  if (frames_ > limits::kFrames || time_of(frames_) > to_ticks(2 * kLongestRun)) {
    fail(place_, "the clock is past the limit of {} frames or {} seconds", limits::kFrames,
         static_cast<std::int64_t>(kLongestRun));
  }
}

Ticks Clock::shortest_frame() const {
  if (!recorded_.empty())
    return to_ticks(*std::min_element(frame_lengths_.begin(), frame_lengths_.end()));
  return period_ != 0 ? period_ : std::max<Ticks>(to_ticks(1 / hz_ - jitter_) - 2, 1);
}

Ticks Clock::longest_frame() const {
  if (period_ != 0) return period_;
  Ticks longest = recorded_.empty()
                      ? to_ticks(1 / hz_ + jitter_) + 2
                      : to_ticks(*std::max_element(frame_lengths_.begin(), frame_lengths_.end()));
  for (const Hitch& hitch : hitches_)
    longest = std::max(longest, time_of(hitch.frame + 1) - time_of(hitch.frame));
  return longest;
}

Ticks Clock::steady_time_of(std::int64_t frame) const {
  if (recorded_.empty()) return occurrence(frame, hz_);
  const std::int64_t count = std::ssize(frame_lengths_);
  const std::int64_t laps = std::min(frame / count, kNever / recorded_.back());
  return laps * recorded_.back() + recorded_[static_cast<std::size_t>(frame % count)];
}

Ticks Clock::time_of(std::int64_t frame) const {
  if (frame <= 0) return 0;
  if (period_ != 0) return std::min(frame, kNever / period_) * period_;
  Ticks time = steady_time_of(frame);
  // Each row is displaced on its own, so any row's time is known without those before it.
  if (jitter_ > 0) {
    time += to_ticks(jitter_ *
                     (jitter_stream_.skipped(static_cast<std::uint64_t>(frame)).uniform() - 0.5));
  }
  for (const Hitch& hitch : hitches_) {
    if (hitch.frame < frame) time += to_ticks(hitch.seconds);
  }
  return time;
}

std::int64_t Clock::frame_at(Ticks time) const {
  if (time <= 0) return 0;
  if (period_ != 0) return (time + period_ - 1) / period_;
  std::int64_t early = 0;
  std::int64_t late = 1;
  while (time_of(late) < time && late < 4 * limits::kFrames) late *= 2;
  while (late - early > 1) {
    const std::int64_t middle = early + (late - early) / 2;
    (time_of(middle) < time ? early : late) = middle;
  }
  return late;
}

std::int64_t Clock::fixed_steps_by(Ticks time) const {
  const double rate = fixed_hz_.value_or(hz_);
  auto steps = static_cast<std::int64_t>(to_seconds(time) * rate) + 1;
  while (occurrence(steps, rate) > time) --steps;
  return steps;
}

inline void Clock::fill_moment(State& state) const {
  Moment& moment = state.moment;
  Ticks before = moment.before;
  Ticks now = moment.now;
  if (drops_time_) [[unlikely]] {
    before -= dropped_by(moment.frame - 1);
    now -= dropped_by(moment.frame);
  }
  moment.frame_dt = steady_dt_ != 0 ? steady_dt_ : to_seconds(now - before);
  moment.move_begin = moment.game_before = before;
  moment.move_end = moment.game_now = now;
  if (fixed_hz_) {
    moment.fixed_done = fixed_steps_by(before);
    moment.fixed_due = fixed_steps_by(now) - moment.fixed_done;
  }
  state[kFrameSlot] = static_cast<double>(moment.frame);
  state[kTimeSlot] = to_seconds(moment.now);
  state[kDtSlot] = moment.frame_dt;
}

void Clock::set_frame(State& state, std::int64_t frame) const {
  state.moment.frame = frame;
  state.moment.before = time_of(frame - 1);
  state.moment.now = time_of(frame);
  fill_moment(state);
  // Row 0 has no length of its own, but `enter` actions may divide by dt.
  if (state.moment.frame_dt == 0) state[kDtSlot] = state.moment.frame_dt = to_seconds(time_of(1));
}

void Clock::advance(State& state) const {
  if (!is_even_) return advance_unevenly(state);
  Moment& moment = state.moment;
  const Ticks before = moment.now;
  const Ticks now = before + period_;
  moment.before = moment.move_begin = moment.game_before = before;
  moment.now = moment.move_end = moment.game_now = now;
  state[kFrameSlot] = static_cast<double>(++moment.frame);
  state[kTimeSlot] = to_seconds(now);
  state[kDtSlot] = moment.frame_dt = steady_dt_;
}

[[gnu::noinline]] void Clock::advance_unevenly(State& state) const {
  Moment& moment = state.moment;
  ++moment.frame;
  moment.before = moment.now;
  moment.now = period_ != 0 ? moment.now + period_ : time_of(moment.frame);
  fill_moment(state);
}

}  // namespace feelbench
