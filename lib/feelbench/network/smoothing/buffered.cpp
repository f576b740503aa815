// The models that replay a buffer of updates a set time late.

#include "feelbench/network/smoothing/server_clock.hpp"
#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench::net {
namespace {

/// The cubic through two points, with tangents per unit of `u`.
Vec3 hermite(Vec3 from, Vec3 from_tangent, Vec3 to, Vec3 to_tangent, double u) {
  const double rest = 1 - u;
  return lerp(from, to, u * u * (3 - 2 * u)) + from_tangent * (u * rest * rest) -
         to_tangent * (u * u * rest);
}

/// The mean velocity over a segment; none across a cut.
Vec3 slope_of(const Segment& segment) {
  if (segment.has_cut() || segment.seconds() <= 0) return {};
  return (segment.to.pose.pos - segment.from.pose.pos) / segment.seconds();
}

/// Keeps updates in order of their stamps, and finds those around a time.
class Replay : public Smoother {
 public:
  void reset(State& state, const Snapshot& snapshot) const override {
    buffer_.clear(state);
    buffer_.insert(state, snapshot, &Snapshot::stamp);
  }
  void receive(State& state, const Snapshot& snapshot) const override {
    if (buffer_.find(state, snapshot.stamp, &Snapshot::stamp) != nullptr) return;
    buffer_.insert(state, snapshot, &Snapshot::stamp);
  }

 protected:
  void reserve(Layout& layout, const Route& route, Ticks span) {
    buffer_.allocate(layout, route.packets_within(span + route.longest_transit()) + 2);
  }

  View replay(State& state, Ticks time) const {
    while (buffer_.size(state) > 2 && buffer_.at(state, 2).stamp <= time) buffer_.drop_front(state);
    const bool has_earlier = buffer_.size(state) > 1 && buffer_.at(state, 1).stamp <= time;
    const std::uint32_t index = has_earlier ? 1 : 0;
    const Snapshot& from = buffer_.at(state, index);
    const Segment before{buffer_.at(state, 0), from};
    if (time <= from.stamp) return view_of(from, from.pose);
    if (index + 1 < buffer_.size(state)) {
      const Segment segment{from, buffer_.at(state, index + 1)};
      View view = segment.at(time);
      if (!segment.has_cut()) view.pose.pos = between_updates(before, segment, segment.share(time));
      return view;
    }
    View view = view_of(from, from.pose);
    view.starved = from.resting == 0;
    if (view.starved) view.pose.pos += past_the_end(before, to_seconds(time - from.stamp));
    return view;
  }

 private:
  /// `before` is the previous segment, which has no length if there is none.
  [[nodiscard]] virtual Vec3 between_updates(const Segment& before, const Segment& segment,
                                             double share) const = 0;
  /// The offset from the end of `last`, `seconds` after it.
  [[nodiscard]] virtual Vec3 past_the_end(const Segment& last, double seconds) const = 0;

  Queue<Snapshot> buffer_;
};

class Buffered final : public Replay {
 public:
  void declare(Fields& smoothing) override {
    smoothing.key("delay", "It shows the actor as it was this long ago.")
        .number(delay_, between(0, 60, "s"));
    smoothing.key("interpolation", "The path between updates; `hermite` also sends velocities.")
        .choice(curve_, {"linear", "hermite"});
    smoothing
        .key("extrapolation",
             "How long it carries on past the last update, before it goes back there.")
        .number(extrapolation_, between(0, 60, "s"));
  }
  [[nodiscard]] Protocol protocol() const override {
    return {.cuts = true, .velocity = curve_ == Curve::hermite, .queues = true, .can_starve = true};
  }
  [[nodiscard]] std::optional<double> delay() const override { return delay_; }
  void allocate(Layout& layout, const SmootherContext& context) override {
    delay_ticks_ = to_ticks(delay_);
    reserve(layout, context.route, delay_ticks_);
  }

  View show(State& state, const Snapshot& /*newest*/, double /*dt*/) const override {
    return replay(state, state.moment.now - delay_ticks_);
  }

 private:
  enum class Curve : std::uint8_t { linear, hermite };

  [[nodiscard]] Vec3 between_updates(const Segment& /*before*/, const Segment& segment,
                                     double share) const override {
    const Snapshot& from = segment.from;
    const Snapshot& to = segment.to;
    if (curve_ == Curve::linear) return lerp(from.pose.pos, to.pose.pos, share);
    return hermite(from.pose.pos, from.vel * segment.seconds(), to.pose.pos,
                   to.vel * segment.seconds(), share);
  }

  [[nodiscard]] Vec3 past_the_end(const Segment& last, double seconds) const override {
    // Out and back, since silence may mean that the actor has stopped there.
    const double ahead = std::max(0.0, std::min(seconds, 2 * extrapolation_ - seconds));
    return (curve_ == Curve::hermite ? last.to.vel : slope_of(last)) * ahead;
  }

  double delay_ = 0.1;
  Curve curve_ = Curve::linear;
  double extrapolation_ = 0;
  Ticks delay_ticks_ = 0;
};

/// Valve's Source engine.
class SourceEngine final : public Replay {
 public:
  void declare(Fields& smoothing) override {
    smoothing.key("interp", "The least delay, as `cl_interp`.")
        .number(interp_, between(0, 0.5, "s"));
    smoothing.key("interp_ratio", "The least delay in send intervals, as `cl_interp_ratio`.")
        .number(interp_ratio_, between(0, 100));
    smoothing.key("tick", "The server's tick, to which the delay is rounded.")
        .number(tick_, between(0.001, 1, "s"));
    smoothing
        .key("extrapolation",
             "How long it carries on past the last update, as `cl_extrapolate_amount`.")
        .number(extrapolation_, between(0, 60, "s"));
  }
  [[nodiscard]] Protocol protocol() const override {
    return {.send_hz = 20, .queues = true, .can_starve = true};
  }
  [[nodiscard]] std::optional<double> delay() const override { return delay_; }
  void allocate(Layout& layout, const SmootherContext& context) override {
    const double wanted = std::max(interp_, interp_ratio_ / context.route.send_hz);
    delay_ = (std::round(wanted / tick_) + 1) * tick_;
    reserve(layout, context.route, to_ticks(delay_));
    clock_ = layout.block<ServerClock>();
  }

  void receive(State& state, const Snapshot& snapshot) const override {
    ServerClock& clock = state[clock_];
    const double lag = to_seconds(state.moment.now - snapshot.stamp);
    clock.steer(clock.is_set() ? lerp(clock.aim(), lag, kClockWeight) : lag);
    Replay::receive(state, snapshot);
  }

  View show(State& state, const Snapshot& newest, double dt) const override {
    ServerClock& clock = state[clock_];
    if (!clock.is_set()) return view_of(newest, newest.pose);
    clock.adjust(kClockSlew * dt, kInfinity);
    return replay(state, clock.read(state.moment.now) - to_ticks(delay_));
  }

 private:
  // The clock is this library's own: it follows about the last 16 packets.
  static constexpr double kClockWeight = 2.0 / 17;
  static constexpr double kClockSlew = 0.1;

  [[nodiscard]] Vec3 between_updates(const Segment& before, const Segment& segment,
                                     double share) const override {
    const Vec3 from = segment.from.pose.pos;
    const Vec3 to = segment.to.pose.pos;
    if (before.seconds() <= 0) return lerp(from, to, share);
    return hermite(from, slope_of(before) * segment.seconds(), to, to - from, share);
  }

  [[nodiscard]] Vec3 past_the_end(const Segment& last, double seconds) const override {
    return slope_of(last) * std::min(seconds, extrapolation_);
  }

  double interp_ = 0.1;
  double interp_ratio_ = 2;
  double tick_ = 0.015;
  double extrapolation_ = 0.25;
  double delay_ = 0;
  Block<ServerClock> clock_;
};

}  // namespace

std::unique_ptr<Smoother> make_buffered() { return std::make_unique<Buffered>(); }
std::unique_ptr<Smoother> make_source() { return std::make_unique<SourceEngine>(); }

}  // namespace feelbench::net
