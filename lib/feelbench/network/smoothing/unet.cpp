#include "feelbench/network/smoothing/smoother.hpp"

namespace feelbench::net {
namespace {

/// Unity's old NetworkTransform, which has neither timestamps nor a buffer.
class Unet final : public Smoother {
 public:
  void declare(Fields& smoothing) override {
    for (double* usual : {&snap_threshold_, &gravity_, &send_threshold_})
      *usual = length_in(smoothing.self().context().unit, *usual, *usual);
    smoothing.key("mode", "What is synchronised; a `transform` is not smoothed at all.")
        .choice(mode_, {"transform", "rigidbody", "rigidbody_2d", "controller"});
    smoothing
        .key("snap_threshold",
             "A `rigidbody` or `controller` jumps to an update farther than this.")
        .number(snap_threshold_, at_least(0, "length"));
    smoothing.key("interpolate_movement", "Scales the speed of the chase; with 0 it jumps.")
        .number(movement_, between(0, 100));
    smoothing.key("interpolate_rotation", "Scales the speed of turning; with 0 it jumps.")
        .number(rotation_, between(0, 100));
    smoothing.key("gravity", "What pulls a `rigidbody_2d` down while the actor is in the air.")
        .number(gravity_, at_least(0, "length/s^2"));
  }

  [[nodiscard]] Protocol protocol() const override {
    return {.send_hz = 10,
            .threshold = send_threshold_,
            .velocity = mode_ == Mode::rigidbody || mode_ == Mode::rigidbody_2d};
  }

  void allocate(Layout& layout, const SmootherContext& context) override {
    interval_ = 1 / context.route.send_hz;
    fixed_dt_ = context.fixed_dt;
    chase_ = layout.block<Chase>();
  }

  void reset(State& state, const Snapshot& snapshot) const override {
    state[chase_] = {.pose = snapshot.pose, .target = snapshot.pose.pos};
  }

  void receive(State& state, const Snapshot& snapshot) const override {
    Chase& chase = state[chase_];
    const Vec3 gap = snapshot.pose.pos - chase.pose.pos;
    chase.target = snapshot.pose.pos;
    chase.drift = snapshot.vel * kTargetDrift;
    chase.vel = mode_ == Mode::controller ? gap * (movement_ / interval_) : snapshot.vel;
    chase.updated_at = state.moment.now;
    const bool too_far = mode_ != Mode::rigidbody_2d && length(gap) > snap_threshold_;
    if (too_far || movement_ == 0) chase.pose.pos = chase.target;
    if (rotation_ == 0) chase.pose.facing = snapshot.pose.facing;
  }

  View show(State& state, const Snapshot& newest, double dt) const override {
    if (mode_ == Mode::transform) return view_of(newest, newest.pose);
    Chase& chase = state[chase_];
    const double h = fixed_dt_ > 0 ? fixed_dt_ : dt;
    const std::int64_t steps = fixed_dt_ > 0 ? state.moment.fixed_due : 1;
    for (std::int64_t step = 0; step < steps; ++step) {
      if (mode_ == Mode::controller) {
        move_controller(chase, state.moment.now, h);
      } else {
        move_body(chase, newest.grounded != 0, h);
      }
      chase.pose.facing = blend_facing(chase.pose.facing, newest.pose.facing, h * turn_rate());
    }
    return view_of(newest, chase.pose);
  }

 private:
  enum class Mode : std::uint8_t { transform, rigidbody, rigidbody_2d, controller };

  /// The share of the sent velocity at which the target moves on.
  static constexpr double kTargetDrift = 0.1;
  /// A step that closed more of the gap than this would swing out to infinity.
  static constexpr double kStableGain = 2;

  struct Chase {
    Pose pose;
    Vec3 target;
    Vec3 drift{};
    Vec3 vel{};
    Ticks updated_at = 0;
  };

  void move_body(Chase& chase, bool grounded, double h) const {
    if (movement_ > 0) {
      const double falling = chase.vel.y - gravity_ * h;
      chase.vel =
          (chase.target - chase.pose.pos) * std::min(movement_ / interval_, kStableGain / h);
      if (mode_ == Mode::rigidbody_2d && !grounded && chase.vel.y < 0) chase.vel.y = falling;
    }
    chase.pose.pos += chase.vel * h;
    chase.target += chase.drift * h;
  }

  void move_controller(Chase& chase, Ticks now, double h) const {
    chase.pose.pos += chase.vel * h;
    if (now - chase.updated_at > to_ticks(interval_)) chase.pose.pos = chase.target;
  }

  [[nodiscard]] double turn_rate() const {
    if (mode_ == Mode::controller) return rotation_ * 10;
    return mode_ == Mode::rigidbody_2d ? rotation_ / interval_ : rotation_;
  }

  Mode mode_ = Mode::transform;
  double send_threshold_ = 0.001;
  double snap_threshold_ = 5;
  double movement_ = 1;
  double rotation_ = 1;
  double gravity_ = 9.81;

  double interval_ = 0;
  double fixed_dt_ = 0;
  Block<Chase> chase_;
};

}  // namespace

std::unique_ptr<Smoother> make_unet() { return std::make_unique<Unet>(); }

}  // namespace feelbench::net
