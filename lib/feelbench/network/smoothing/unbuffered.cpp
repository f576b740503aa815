// The models that know only the newest update.

#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench::net {
namespace {

class Snap final : public Smoother {
 public:
  [[nodiscard]] Protocol protocol() const override { return {.cuts = true}; }

  View show(State& /*state*/, const Snapshot& newest, double /*dt*/) const override {
    return view_of(newest, newest.pose);
  }
};

class Lerp final : public Smoother {
 public:
  void declare(Fields& smoothing) override {
    smoothing.key("rate", "Each frame closes `rate * dt` of the gap.")
        .number(rate_, at_least(0, "1/s"));
  }
  [[nodiscard]] Protocol protocol() const override { return {}; }
  void allocate(Layout& layout, const SmootherContext& /*context*/) override {
    pose_ = layout.block<Pose>();
  }
  void reset(State& state, const Snapshot& snapshot) const override {
    state[pose_] = snapshot.pose;
  }

  View show(State& state, const Snapshot& newest, double dt) const override {
    Pose& pose = state[pose_];
    pose = blend(pose, newest.pose, std::min(rate_ * dt, 1.0));
    return view_of(newest, pose);
  }

 private:
  double rate_ = 10;
  Block<Pose> pose_;
};

/// Where an update says that the actor will be.
class Reckoning {
 public:
  void declare(Fields& smoothing) {
    smoothing
        .key("make_up_latency",
             "Whether an update is moved on by the time that it spent in transit.")
        .flag(makes_up_latency_);
    smoothing
        .key("extrapolation", "The longest that it coasts on one update; by default, for ever.")
        .number(limit_, at_least(0, "s"));
  }

  /// The time that an update arriving now starts with.
  [[nodiscard]] double head_start(const State& state, const Snapshot& snapshot) const {
    return makes_up_latency_ ? to_seconds(state.moment.now - snapshot.stamp) : 0;
  }
  [[nodiscard]] double limited(double seconds) const { return std::min(seconds, limit_); }

 private:
  bool makes_up_latency_ = false;
  double limit_ = kInfinity;
};

class Velocity final : public Smoother {
 public:
  void declare(Fields& smoothing) override { reckoning_.declare(smoothing); }
  [[nodiscard]] Protocol protocol() const override { return {.cuts = true, .velocity = true}; }
  void allocate(Layout& layout, const SmootherContext& /*context*/) override {
    coast_ = layout.block<Coast>();
  }
  void receive(State& state, const Snapshot& snapshot) const override {
    state[coast_] = {reckoning_.head_start(state, snapshot), state.moment.frame};
  }

  View show(State& state, const Snapshot& newest, double dt) const override {
    Coast& coast = state[coast_];
    if (coast.from_frame >= 0 && coast.from_frame < state.moment.frame) coast.seconds += dt;
    const Vec3 pos = newest.pose.pos + newest.vel * reckoning_.limited(coast.seconds);
    return view_of(newest, {pos, newest.pose.facing});
  }

 private:
  struct Coast {
    double seconds = 0;
    std::int64_t from_frame = -1;  ///< Of the last arrival.
  };

  Reckoning reckoning_;
  Block<Coast> coast_;
};

/// Projective velocity blending, from Game Engine Gems 2.
class Projective final : public Smoother {
 public:
  void declare(Fields& smoothing) override {
    reckoning_.declare(smoothing);
    smoothing.key("blend_time", "How long a blend takes; by default, one send interval.")
        .number(blend_time_, positive("s"));
    smoothing.key("acceleration", "Whether updates carry the actor's acceleration.")
        .flag(accelerates_);
  }
  [[nodiscard]] Protocol protocol() const override {
    return {.cuts = true, .velocity = true, .acceleration = accelerates_};
  }
  void allocate(Layout& layout, const SmootherContext& context) override {
    blend_seconds_ = blend_time_.value_or(1 / context.route.send_hz);
    course_ = layout.block<Course>();
  }
  void reset(State& state, const Snapshot& snapshot) const override {
    const Motion still{snapshot.pose, {}};
    state[course_] = {still, still, {}, state.moment.now};
  }

  void receive(State& state, const Snapshot& snapshot) const override {
    const double lead = reckoning_.limited(reckoning_.head_start(state, snapshot));
    const Vec3 gained = snapshot.acceleration * lead;
    const Motion received{
        {snapshot.pose.pos + (snapshot.vel + gained / 2) * lead, snapshot.pose.facing},
        snapshot.vel + gained};
    state[course_] = {shown(state), received, snapshot.acceleration, state.moment.now};
  }

  View show(State& state, const Snapshot& newest, double /*dt*/) const override {
    return view_of(newest, shown(state).pose);
  }

 private:
  struct Motion {
    Pose pose;
    Vec3 vel;
  };

  struct Course {
    Motion old;  ///< What was shown when the update came.
    Motion received;
    Vec3 acceleration;
    Ticks since = 0;
  };

  [[nodiscard]] Motion shown(const State& state) const {
    const Course& course = state[course_];
    const double elapsed = to_seconds(state.moment.now - course.since);
    const double t = reckoning_.limited(elapsed);
    const double share = std::min(elapsed / blend_seconds_, 1.0);
    const Vec3 vel = lerp(course.old.vel, course.received.vel, share);
    const Vec3 curve = course.acceleration * (t * t / 2);
    const Pose from_old{course.old.pose.pos + vel * t + curve, course.old.pose.facing};
    const Pose from_received{course.received.pose.pos + course.received.vel * t + curve,
                             course.received.pose.facing};
    return {blend(from_old, from_received, share),
            t < elapsed ? Vec3{} : vel + course.acceleration * t};
  }

  Reckoning reckoning_;
  std::optional<double> blend_time_;
  bool accelerates_ = true;
  double blend_seconds_ = 0;
  Block<Course> course_;
};

}  // namespace

std::unique_ptr<Smoother> make_snap() { return std::make_unique<Snap>(); }
std::unique_ptr<Smoother> make_lerp() { return std::make_unique<Lerp>(); }
std::unique_ptr<Smoother> make_velocity() { return std::make_unique<Velocity>(); }
std::unique_ptr<Smoother> make_projective() { return std::make_unique<Projective>(); }

}  // namespace feelbench::net
