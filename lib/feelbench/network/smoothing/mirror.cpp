#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench::net {
namespace {

struct MovingAverage {
  void add(double sample, double weight) {
    const double difference = sample - mean;
    if (samples++ == 0) {
      mean = sample;
      return;
    }
    mean += weight * difference;
    variance = (1 - weight) * (variance + weight * difference * difference);
  }

  double mean = 0;
  double variance = 0;
  std::int64_t samples = 0;
};

/// Mirror's snapshot interpolation: a timeline that speeds up and slows down to keep a buffer.
class Mirror final : public Smoother {
 public:
  void declare(Fields& smoothing) override {
    const Range intervals = between(-1000, 1000, "send intervals");
    smoothing.key("buffer_time_multiplier", "The buffer's length without dynamic adjustment.")
        .number(multiplier_, between(0, 1000, "send intervals"));
    smoothing.key("buffer_limit", "The most snapshots kept.").integer(limit_, between(1, 10'000));
    smoothing.key("catchup_speed", "How much faster the timeline runs when behind.")
        .number(catchup_speed_, between(0, 1));
    smoothing.key("slowdown_speed", "How much slower the timeline runs when ahead.")
        .number(slowdown_speed_, between(0, 1));
    smoothing.key("catchup_positive_threshold", "The drift above which it speeds up.")
        .number(positive_threshold_, intervals);
    smoothing.key("catchup_negative_threshold", "The drift below which it slows down.")
        .number(negative_threshold_, intervals);
    smoothing.key("drift_ema_duration", "The span over which drift is averaged.")
        .number(drift_duration_, positive("s"));
    smoothing.key("delivery_time_ema_duration", "The span over which jitter is averaged.")
        .number(delivery_duration_, positive("s"));
    smoothing.key("dynamic_adjustment", "Whether the buffer's length follows the jitter.")
        .flag(dynamic_);
    smoothing.key("dynamic_adjustment_tolerance", "The margin added to the jitter.")
        .number(tolerance_, between(0, 1000, "send intervals"));
    smoothing.key("timeline_offset", "Whether the transform trails by one more of its updates.")
        .flag(offset_);
    smoothing
        .key("timeline_hz",
             "The NetworkManager's `sendRate`: 60, or `send_hz` if that is higher, or is given "
             "with `timeline_offset` off.")
        .number(timeline_hz_, between(0.01, 1e5, "1/s"));
  }

  [[nodiscard]] Protocol protocol() const override {
    return {.send_hz = 20, .queues = true, .can_starve = true};
  }

  [[nodiscard]] double heartbeat_hz(const SmootherContext& context) const override {
    const double updates = context.route.send_hz;
    return std::max(updates, timeline_hz_.value_or(context.own_rate && !offset_ ? updates : 60));
  }

  void allocate(Layout& layout, const SmootherContext& context) override {
    const double rate = heartbeat_hz(context);
    interval_ = 1 / rate;
    // Mirror stamps an update later by the sends that it skipped, and then by the offset.
    const double update_interval = 1 / context.route.send_hz;
    transform_delay_ = update_interval - interval_ + (offset_ ? update_interval : 0);
    drift_weight_ = std::min(1.0, 2 / (rate * drift_duration_ + 1));
    delivery_weight_ = std::min(1.0, 2 / (rate * delivery_duration_ + 1));
    timeline_ = layout.number(context.name + ".timeline");
    timescale_ = layout.number(context.name + ".timescale", 1);
    buffer_time_ = layout.number(context.name + ".buffer_time", interval_ * multiplier_);
    averages_ = layout.block<Averages>();
    buffer_.allocate(layout, static_cast<std::size_t>(limit_));
    transforms_.allocate(layout, transform_delay_ > 0 ? static_cast<std::size_t>(limit_) : 1);
  }

  void receive(State& state, const Snapshot& snapshot) const override {
    Averages& averages = state[averages_];
    const double sent = to_seconds(snapshot.stamp);
    const double jitter = std::sqrt(averages.delivery.variance);
    const double buffer_time =
        interval_ * (dynamic_ ? 1 + jitter / interval_ + tolerance_ : multiplier_);
    state[buffer_time_] = buffer_time;
    double& timeline = state[timeline_];
    if (buffer_.empty(state)) timeline = sent - buffer_time;
    if (transform_delay_ > 0 && snapshot.time_only == 0) store(state, transforms_, snapshot);
    if (!store(state, buffer_, snapshot)) return;

    if (const std::uint32_t size = buffer_.size(state); size >= 2) {
      const Ticks gap = buffer_.at(state, size - 1).arrival - buffer_.at(state, size - 2).arrival;
      averages.delivery.add(to_seconds(gap), delivery_weight_);
    }
    timeline = clamp(timeline, sent - 2 * buffer_time, sent);
    averages.drift.add(sent - timeline, drift_weight_);
    const double drift = averages.drift.mean - buffer_time;
    state[timescale_] = drift > interval_ * positive_threshold_   ? 1 + catchup_speed_
                        : drift < interval_ * negative_threshold_ ? 1 - slowdown_speed_
                                                                  : 1;
  }

  View show(State& state, const Snapshot& newest, double dt) const override {
    if (buffer_.empty(state)) return view_of(newest, newest.pose);
    const double timeline = state[timeline_] += dt * state[timescale_];
    const View view = play(state, buffer_, to_ticks(timeline));
    if (transform_delay_ == 0) return view;
    if (transforms_.empty(state)) return view_of(newest, newest.pose);
    return play(state, transforms_, to_ticks(timeline - transform_delay_));
  }

 private:
  struct Averages {
    MovingAverage drift;
    MovingAverage delivery;
  };

  /// Whether the snapshot was new, and found room.
  bool store(State& state, const Queue<Snapshot>& buffer, Snapshot snapshot) const {
    if (buffer.size(state) >= static_cast<std::uint32_t>(limit_)) return false;
    // Mirror knows only the time of the frame that reads a packet.
    snapshot.arrival = state.moment.now;
    Snapshot* present = buffer.find(state, snapshot.stamp, &Snapshot::stamp);
    if (present != nullptr) {
      *present = snapshot;
    } else {
      buffer.insert(state, snapshot, &Snapshot::stamp);
    }
    return present == nullptr;
  }

  static View play(State& state, const Queue<Snapshot>& buffer, Ticks time) {
    while (buffer.size(state) > 1 && buffer.at(state, 1).stamp < time) buffer.drop_front(state);
    const Snapshot& first = buffer.at(state, 0);
    if (buffer.size(state) > 1 && first.stamp <= time) {
      return Segment{first, buffer.at(state, 1)}.at(time);
    }
    View view = view_of(first, first.pose);
    view.starved = time > first.stamp && first.resting == 0;
    return view;
  }

  double multiplier_ = 2;
  int limit_ = 32;
  double catchup_speed_ = 0.02;
  double slowdown_speed_ = 0.04;
  double positive_threshold_ = 1;
  double negative_threshold_ = -1;
  double drift_duration_ = 1;
  double delivery_duration_ = 2;
  bool dynamic_ = true;
  double tolerance_ = 1;
  bool offset_ = true;
  std::optional<double> timeline_hz_;

  double interval_ = 0;
  double transform_delay_ = 0;  ///< Behind the timeline.
  double drift_weight_ = 0;
  double delivery_weight_ = 0;
  Slot timeline_ = 0;
  Slot timescale_ = 0;
  Slot buffer_time_ = 0;
  Block<Averages> averages_;
  Queue<Snapshot> buffer_;
  /// The transform's own buffer, unless it is the same as the timeline's.
  Queue<Snapshot> transforms_;
};

}  // namespace

std::unique_ptr<Smoother> make_mirror() { return std::make_unique<Mirror>(); }

}  // namespace feelbench::net
