#include "feelbench/network/replica_meter.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

namespace feelbench::net {
namespace {

/// A smaller displacement counts as standing still.
constexpr double kStillSquared = 1e-18;

/// The mean, highest and exact 95th percentile of a series, keeping only a tenth of it.
class ErrorSpread {
 public:
  explicit ErrorSpread(std::int64_t rows) : keep_(static_cast<std::size_t>(rows / 20 + 1)) {
    top_.reserve(2 * keep_);
  }

  void add(double error) {
    sum_ += error;
    highest_ = std::max(highest_, error);
    ++count_;
    if (!(error > floor_)) return;
    top_.push_back(error);
    if (top_.size() < 2 * keep_) return;
    floor_ = largest(keep_);
    top_.resize(keep_);
  }

  [[nodiscard]] double mean() const { return sum_ / static_cast<double>(count_); }
  [[nodiscard]] double highest() const { return highest_; }
  double percentile_95() { return largest(std::min(count_ - count_ * 95 / 100, top_.size())); }

 private:
  /// Counted from 1. It leaves the larger ones in front.
  double largest(std::size_t rank) {
    if (rank == 0) return kNull;
    const auto nth = top_.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::nth_element(top_.begin(), nth, top_.end(), std::greater<>());
    return *nth;
  }

  std::size_t keep_;
  std::vector<double> top_;
  double floor_ = -1;
  double sum_ = 0;
  double highest_ = 0;
  std::size_t count_ = 0;
};

/// Finds the delay at which the true path best fits the shown one, by least squares.
class LagFit {
 public:
  explicit LagFit(std::int64_t rows) : limit_(static_cast<std::size_t>(std::min(rows, kRows))) {
    rows_.reserve(limit_);
  }

  void add(double time, Vec3 truth, Vec3 shown, double trail) {
    if (rows_.size() == limit_) return;
    rows_.push_back({truth, shown});
    seconds_ = time;
    if (rows_.size() > 1 && truth != rows_[rows_.size() - 2].truth) {
      trail_sum_ += trail;
      ++moving_rows_;
    }
  }

  [[nodiscard]] double seconds() const {
    if (moving_rows_ == 0) return kNull;
    const auto last = static_cast<double>(rows_.size() - 1);
    const double frame = seconds_ / last;
    // Newton's steps in whole rows, within a bracket that each one narrows. They start from the
    // age of the data shown, which keeps a repeating path from fitting a lap late.
    double low = 0;
    double high = last;
    double shift = std::floor(clamp(trail_sum_ / moving_rows_ / frame, 0, last - 1));
    while (low < high) {
      // Lengths near the largest number overflow, and then nothing fits.
      if (std::isnan(shift)) return kNull;
      const double step = step_from(static_cast<std::size_t>(shift));
      // Only a replica that never set off fits a shift of the whole run.
      if (step >= 0 && step <= 1) return shift + step < last ? (shift + step) * frame : kNull;
      (step < 0 ? high : low) = step < 0 ? shift : shift + 1;
      shift = clamp(shift + std::floor(clamp(step, -kLongestStep, kLongestStep)), low, high - 1);
    }
    return low < last ? low * frame : kNull;
  }

 private:
  static constexpr std::int64_t kRows = 1 << 16;
  static constexpr double kLongestStep = 16;

  struct Row {
    Vec3 truth;
    Vec3 shown;
  };

  /// The best further shift, in rows, if the true path ran straight on from this one.
  [[nodiscard]] double step_from(std::size_t shift) const {
    double along = 0;
    double squares = 0;
    for (std::size_t row = shift + 1; row < rows_.size(); ++row) {
      const Vec3 truth = rows_[row - shift].truth;
      const Vec3 back = rows_[row - shift - 1].truth - truth;
      along += dot(rows_[row].shown - truth, back);
      squares += length_squared(back);
    }
    return squares > 0 ? along / squares : kInfinity;
  }

  std::size_t limit_;
  std::vector<Row> rows_;
  double seconds_ = 0;
  double trail_sum_ = 0;
  double moving_rows_ = 0;
};

/// A summary of the actor's recent past. Two of them take turns, so that together they reach back
/// at least `margin` seconds before the moment that the replica shows.
template <class Summary>
struct Recent {
  void advance(double time, double as_of, double margin, const Summary& fresh) {
    if (as_of - margin <= newer_since) return;
    older = std::exchange(newer, fresh);
    newer_since = time;
  }

  Summary older{};
  Summary newer{};
  double newer_since = 0;
};

/// How far the replica has gone beyond anywhere that the actor has lately been.
class Overshoot {
 public:
  void start(Vec3 truth) { boxes_.older = boxes_.newer = {truth, truth}; }

  void add(double time, double as_of, Vec3 truth, Vec3 shown, Vec3 step) {
    boxes_.advance(time, as_of, kMargin, {truth, truth});
    Vec3 beyond;
    extend(truth.x, shown.x, step.x, &Vec3::x, beyond);
    extend(truth.y, shown.y, step.y, &Vec3::y, beyond);
    extend(truth.z, shown.z, step.z, &Vec3::z, beyond);
    most_squared_ = std::max(most_squared_, length_squared(beyond));
  }

  [[nodiscard]] double most() const {
    return most_squared_ > kStillSquared ? std::sqrt(most_squared_) : 0;
  }

 private:
  static constexpr double kMargin = 0.5;

  struct Bounds {
    Vec3 low;
    Vec3 high;
  };

  void extend(double truth, double shown, double step, double Vec3::*axis, Vec3& beyond) {
    boxes_.newer.low.*axis = std::min(boxes_.newer.low.*axis, truth);
    boxes_.newer.high.*axis = std::max(boxes_.newer.high.*axis, truth);
    if (step > 0) beyond.*axis = shown - std::max(boxes_.older.high.*axis, boxes_.newer.high.*axis);
    if (step < 0) beyond.*axis = std::min(boxes_.older.low.*axis, boxes_.newer.low.*axis) - shown;
    beyond.*axis = std::max(beyond.*axis, 0.0);
  }

  Recent<Bounds> boxes_;
  double most_squared_ = 0;
};

/// A path's velocity from frame to frame. A cut is no movement.
struct Pace {
  /// Returns the frame's displacement.
  Vec3 add(Vec3 next, double per_second, bool cut) {
    const Vec3 step = cut ? Vec3{} : next - pos;
    const Vec3 next_vel = cut ? vel : step * per_second;
    change_squared = length_squared(next_vel - vel);
    pos = next;
    vel = next_vel;
    return step;
  }

  Vec3 pos;
  Vec3 vel;
  double change_squared = 0;
};

/// The replica's changes of velocity that the actor's own do not account for. Those lapse soon, so
/// that softening a jump cannot make up for a freeze elsewhere.
class Stutter {
 public:
  void add(double time, double as_of, const Pace& truth, const Pace& shown) {
    credit_.advance(time, as_of, kMargin, 0);
    credit_.newer += truth.change_squared;
    double unexplained = shown.change_squared;
    for (double* credit : {&credit_.older, &credit_.newer}) {
      const double used = std::min(*credit, unexplained);
      *credit -= used;
      unexplained -= used;
    }
    if (unexplained > kRounding * (length_squared(shown.vel) + shown.change_squared)) {
      excess_ += unexplained;
    }
    speeds_ += length_squared(truth.vel);
  }

  [[nodiscard]] double score() const { return speeds_ > 0 ? std::sqrt(excess_ / speeds_) : kNull; }

 private:
  static constexpr double kMargin = 0.1;
  static constexpr double kRounding = 1e-9;

  Recent<double> credit_;
  double excess_ = 0;
  double speeds_ = 0;
};

class ReplicaMeter final : public Meter {
 public:
  ReplicaMeter(const ReplicaSlots& replica, const Subject& actor, std::int64_t rows)
      : replica_(replica), actor_(actor), errors_(rows), lag_(rows) {}

  void observe(const State& state) override {
    const double time = state[kTimeSlot];
    const Vec3 truth = state.get(actor_.pos);
    const Vec3 shown = state.get(replica_.shown.pos);
    errors_.add(state[replica_.error]);
    lag_.add(time, truth, shown, time - state[replica_.as_of]);
    if (state.moment.frame == 0) {
      true_path_.pos = truth;
      shown_path_.pos = shown;
      overshoot_.start(truth);
    } else if (time > time_) {
      observe_motion(state, truth, shown);
    }
    time_ = time;
    bytes_ = state[replica_.traffic.bytes];
    if (replica_.age) oldest_ = std::max(oldest_, state[*replica_.age]);
    if (replica_.starved) starved_ += state[*replica_.starved];
    if (replica_.replayed) deepest_ = std::max(deepest_, state[*replica_.replayed]);
    if (replica_.correction && state[*replica_.correction] > 0) {
      ++corrections_;
      corrected_ += state[*replica_.correction];
      largest_correction_ = std::max(largest_correction_, state[*replica_.correction]);
    }
  }

  void report(std::span<double> values) override {
    const std::array all = {errors_.mean(),
                            errors_.percentile_95(),
                            errors_.highest(),
                            lag_.seconds(),
                            stutter_.score(),
                            frozen_,
                            replica_.starved ? starved_ : kNull,
                            overshoot_.most(),
                            replica_.age ? oldest_ : kNull,
                            time_ > 0 ? bytes_ / time_ : kNull,
                            replica_.correction ? corrections_ : kNull,
                            corrections_ > 0 ? corrected_ / corrections_ : kNull,
                            corrections_ > 0 ? largest_correction_ : kNull,
                            replica_.replayed ? deepest_ : kNull};
    std::copy(all.begin(), all.end(), values.begin());
  }

 private:
  void observe_motion(const State& state, Vec3 truth, Vec3 shown) {
    const double time = state[kTimeSlot];
    const double as_of = state[replica_.as_of];
    const double per_second = 1 / (time - time_);
    // An actor that a script places in every frame is moving, not cutting.
    const bool teleported = state.flag(actor_.teleported);
    const bool cut = state.flag(replica_.shown.teleported);
    const Vec3 true_step = true_path_.add(truth, per_second, teleported && !was_teleported_);
    const Vec3 shown_step =
        shown_path_.add(shown, per_second, cut && !(teleported && was_teleported_));
    was_teleported_ = teleported;
    stutter_.add(time, as_of, true_path_, shown_path_);
    overshoot_.add(time, as_of, truth, shown, shown_step);
    if (length_squared(true_step) <= kStillSquared) moving_since_ = time;
    if (!cut && length_squared(shown_step) <= kStillSquared && moving_since_ < as_of) ++frozen_;
  }

  ReplicaSlots replica_;
  Subject actor_;
  ErrorSpread errors_;
  LagFit lag_;
  Overshoot overshoot_;
  Stutter stutter_;
  Pace true_path_;
  Pace shown_path_;
  bool was_teleported_ = false;
  double time_ = 0;
  double moving_since_ = 0;
  double frozen_ = 0;
  double starved_ = 0;
  double oldest_ = 0;
  double bytes_ = 0;
  double corrections_ = 0;
  double corrected_ = 0;
  double largest_correction_ = 0;
  double deepest_ = 0;
};

}  // namespace

MeterSpec replica_meter(const std::string& name, const ReplicaSlots& replica,
                        const Subject& actor) {
  // Every model has every measure, so that one table can compare them all.
  MeterSpec spec;
  const auto add = [&](std::string_view measure, std::string unit) {
    spec.measures.push_back({fmt::format("{}.{}", name, measure), std::move(unit)});
  };
  add("error_mean", "length");
  add("error_p95", "length");
  add("error_max", "length");
  add("lag", "s");
  add("stutter", "");
  add("frozen_frames", "");
  add("starved_frames", "");
  add("overshoot", "length");
  add("safe_delay", "s");
  add("bandwidth", "B/s");
  add("corrections", "");
  add("correction_mean", "length");
  add("correction_max", "length");
  add("rollback_depth", "frames");
  spec.make = [replica, actor](std::int64_t rows) {
    return std::make_unique<ReplicaMeter>(replica, actor, rows);
  };
  return spec;
}

}  // namespace feelbench::net
