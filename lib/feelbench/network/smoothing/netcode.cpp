#include "feelbench/network/smoothing/server_clock.hpp"
#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench::net {
namespace {

/// Netcode for GameObjects' buffered linear interpolator, which version 2 calls LegacyLerp.
class Netcode final : public Smoother {
 public:
  void declare(Fields& smoothing) override {
    smoothing.key("server_buffer", "How far its server clock aims behind the last time received.")
        .number(server_buffer_, between(0, 10, "s"));
    smoothing
        .key("ticks_ago",
             "How far behind that clock it draws: 2 for an object that another client owns.")
        .number(ticks_ago_, between(0, 100, "send intervals"));
    smoothing
        .key("max_interpolation_time",
             "The time constant of the easing that follows the interpolation.")
        .number(ease_time_, at_least(0, "s"));
    smoothing.key("adjustment_ratio", "The share of elapsed time by which the clock may slew.")
        .number(slew_, between(0, 1));
    smoothing.key("hard_reset_threshold", "How far off the clock must be to jump.")
        .number(jump_, at_least(0, "s"));
    smoothing
        .key("clock_lag",
             "Holds the server clock this far behind true time, in place of all steering.")
        .number(clock_lag_, between(0, 60, "s"));
  }

  [[nodiscard]] Protocol protocol() const override { return {.can_starve = true}; }

  void allocate(Layout& layout, const SmootherContext& context) override {
    render_lag_ = to_ticks(ticks_ago_ / context.route.send_hz);
    ServerClock clock;
    if (clock_lag_) clock.steer(*clock_lag_);
    clock_ = layout.block<ServerClock>(1, clock);
    progress_ = layout.block<Progress>();
    buffer_.allocate(layout, kBufferLimit);
    server_time_ = layout.number(context.name + ".server_time");
  }

  void reset(State& state, const Snapshot& snapshot) const override {
    buffer_.clear(state);
    state[progress_] = {snapshot, snapshot, snapshot.pose};
  }

  void receive(State& state, const Snapshot& snapshot) const override {
    if (!clock_lag_) {
      state[clock_].steer(to_seconds(state.moment.now - snapshot.stamp) + server_buffer_);
    }
    if (buffer_.size(state) == kBufferLimit) reset(state, snapshot);
    if (snapshot.stamp > state[progress_].end.stamp)
      buffer_.insert(state, snapshot, &Snapshot::stamp);
  }

  View show(State& state, const Snapshot& newest, double dt) const override {
    ServerClock& clock = state[clock_];
    if (!clock.is_set()) return view_of(newest, newest.pose);
    clock.adjust(slew_ * dt, jump_);
    const Ticks server_time = clock.read(state.moment.now);
    const Ticks render_time = server_time - render_lag_;
    state[server_time_] = to_seconds(server_time);

    Progress& progress = state[progress_];
    if (render_time >= progress.end.stamp) begin_segment(state, server_time);
    View view = Segment{progress.start, progress.end}.at(std::min(render_time, progress.end.stamp));
    progress.pose = blend(progress.pose, view.pose, dt < ease_time_ ? dt / ease_time_ : 1);
    view.pose = progress.pose;
    view.starved = render_time > newest.stamp && newest.resting == 0;
    return view;
  }

 private:
  static constexpr std::uint32_t kBufferLimit = 100;

  struct Progress {
    Snapshot start;
    Snapshot end;
    Pose pose;
  };

  /// Heads for the newest sample that is due, skipping any before it.
  void begin_segment(State& state, Ticks server_time) const {
    std::uint32_t due = 0;
    while (due < buffer_.size(state) && buffer_.at(state, due).stamp <= server_time) ++due;
    if (due == 0) return;
    Progress& progress = state[progress_];
    progress.start = progress.end;
    progress.end = buffer_.at(state, due - 1);
    buffer_.drop_front(state, due);
  }

  double server_buffer_ = 0.05;
  double ticks_ago_ = 1;
  double ease_time_ = 0.1;
  double slew_ = 0.01;
  double jump_ = 0.2;
  std::optional<double> clock_lag_;

  Ticks render_lag_ = 0;
  Block<ServerClock> clock_;
  Block<Progress> progress_;
  Queue<Snapshot> buffer_;
  Slot server_time_ = 0;
};

}  // namespace

std::unique_ptr<Smoother> make_netcode() { return std::make_unique<Netcode>(); }

}  // namespace feelbench::net
