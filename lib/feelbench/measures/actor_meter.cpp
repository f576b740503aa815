#include "feelbench/measures/actor_meter.hpp"

#include <array>

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

/// Speeds within this share of the top speed are full speed, and of zero, at rest.
constexpr double kSpeedTolerance = 0.001;

struct Mark {
  Ticks time = 0;
  Vec3 pos;
};

double flat_distance(Vec3 a, Vec3 b) { return distance({a.x, 0, a.z}, {b.x, 0, b.z}); }

class FirstJump {
 public:
  [[nodiscard]] bool over() const { return stage_ == Stage::landed; }
  [[nodiscard]] bool ever_grounded() const { return stage_ != Stage::never_grounded; }

  void observe(const Mark& row, bool grounded, bool pushed_up) {
    if (stage_ == Stage::jumping) {
      if (row.pos.y > apex_.pos.y) apex_ = row;
      if (grounded) stage_ = Stage::landed;
    } else if (grounded) {
      stage_ = Stage::waiting;
      ground_ = row;
    } else if (stage_ == Stage::waiting && pushed_up && row.pos.y > last_.pos.y) {
      stage_ = Stage::jumping;
      apex_ = row;
    }
    last_ = row;
  }

  void report(std::span<double> values) const {
    if (stage_ == Stage::landed || (stage_ == Stage::jumping && apex_.time < last_.time)) {
      values[0] = apex_.pos.y - ground_.pos.y;
      values[1] = to_seconds(apex_.time - ground_.time);
    }
    if (stage_ == Stage::landed) {
      values[2] = to_seconds(last_.time - ground_.time);
      values[3] = flat_distance(last_.pos, ground_.pos);
    }
  }

 private:
  enum class Stage : std::uint8_t { never_grounded, waiting, jumping, landed };
  Stage stage_ = Stage::never_grounded;
  Mark ground_;
  Mark apex_;
  Mark last_;
};

class TopSpeed {
 public:
  void observe(Ticks time, double speed) {
    if (speed <= top_ * kSpeedTolerance) rest_ = time;
    if (speed <= top_) return;
    top_ = speed;
    // Keeping only records that beat the last by a margin bounds how many can be near the top.
    const double last = count_ == 0 ? 0 : records_[(count_ - 1) % kRecords].speed;
    if (speed > last * (1 + 2 * kSpeedTolerance / kRecords))
      records_[count_++ % kRecords] = {speed, time - rest_};
  }

  void report(std::span<double> values) const {
    values[0] = top_;
    for (std::size_t i = count_ > kRecords ? count_ - kRecords : 0; i < count_; ++i) {
      if (records_[i % kRecords].speed < top_ * (1 - kSpeedTolerance)) continue;
      values[1] = to_seconds(records_[i % kRecords].run_up);
      return;
    }
  }

 private:
  static constexpr std::size_t kRecords = 128;
  struct Record {
    double speed;
    Ticks run_up;
  };

  double top_ = 0;
  Ticks rest_ = 0;
  std::size_t count_ = 0;
  std::array<Record, kRecords> records_{};
};

/// How the body answers the stick: the first start, stop and reversal that are carried through.
class Responses {
 public:
  void observe(const State& state, Vec3 stick, Vec3 pos, Vec3 velocity, double speed) {
    if (stick != stick_) change(stick);
    if (waiting_ != Waiting::nothing) resolve(state, pos, velocity, speed);
    last_ = {state.moment.now, pos};
    last_frame_ = state.moment.frame;
    velocity_ = velocity;
  }

  void report(std::span<double> values) const {
    values[0] = stopping_time_;
    values[1] = stopping_distance_;
    values[2] = turn_time_;
    values[3] = start_frames_;
  }

 private:
  enum class Waiting : std::uint8_t { nothing, start, stop, turn };

  void change(Vec3 stick) {
    const bool moving = velocity_ != Vec3{};
    const bool held = stick != Vec3{};
    Waiting next = held && waiting_ != Waiting::stop ? waiting_ : Waiting::nothing;
    if (!held && moving && std::isnan(stopping_time_)) next = Waiting::stop;
    if (held && moving && dot(stick, last_push_) < 0 && std::isnan(turn_time_))
      next = Waiting::turn;
    if (held && !moving && std::isnan(start_frames_)) next = Waiting::start;
    if (next != waiting_) {
      began_ = last_;
      began_frame_ = last_frame_;
      began_velocity_ = velocity_;
      travelled_ = 0;
    }
    waiting_ = next;
    stick_ = stick;
    if (held) last_push_ = stick;
  }

  void resolve(const State& state, Vec3 pos, Vec3 velocity, double speed) {
    const double elapsed = to_seconds(state.moment.now - began_.time);
    travelled_ += distance(pos, last_.pos);
    if (waiting_ == Waiting::start && speed > 0) {
      start_frames_ = static_cast<double>(state.moment.frame - began_frame_);
    } else if (waiting_ == Waiting::stop && speed <= length(began_velocity_) * kSpeedTolerance) {
      stopping_time_ = elapsed;
      stopping_distance_ = travelled_;
    } else if (waiting_ == Waiting::turn &&
               dot(velocity, began_velocity_) < -1e-9 * length_squared(began_velocity_)) {
      turn_time_ = elapsed;
    } else {
      return;
    }
    waiting_ = Waiting::nothing;
  }

  Waiting waiting_ = Waiting::nothing;
  Vec3 stick_;
  Vec3 last_push_;
  Vec3 velocity_;
  Mark last_;
  std::int64_t last_frame_ = 0;
  Mark began_;
  std::int64_t began_frame_ = 0;
  Vec3 began_velocity_;
  double travelled_ = 0;
  double stopping_time_ = kNull;
  double stopping_distance_ = kNull;
  double turn_time_ = kNull;
  double start_frames_ = kNull;
};

class ActorMeter : public Meter {
 public:
  explicit ActorMeter(ActorMeterSettings settings) : settings_(std::move(settings)) {}

  void observe(const State& state) override {
    const BodySlots& body = settings_.body;
    Vec3 pos = state.get(body.pos);
    if (!jump_.over())
      jump_.observe({state.moment.now, pos}, state.flag(body.grounded), state[body.vel.x + 1] > 0);

    Vec3 velocity = state.get(settings_.speed_from_vel ? body.vel : body.motion);
    if (state.flag(body.teleported)) velocity = state.get(body.vel);
    if (settings_.fixed_dt != 0 && state.moment.frame > 0) {
      if (state.moment.fixed_due == 0) return;
      const double moved_for = static_cast<double>(state.moment.fixed_due) * settings_.fixed_dt;
      if (!settings_.speed_from_vel) velocity *= state.moment.frame_dt / moved_for;
    }
    Vec3 stick = settings_.move ? state.get(*settings_.move) : Vec3{};
    if (settings_.dims == 2 && stick.y != 0 && !jump_.ever_grounded()) settings_.top_down = true;
    if (settings_.dims == 3 || !settings_.top_down) pos.y = velocity.y = 0;
    if (settings_.dims == 2 && !settings_.top_down) stick.y = 0;

    double speed = length(velocity);
    if (speed < settings_.least_speed) {
      speed = 0;
      velocity = {};
    }
    top_speed_.observe(state.moment.now, speed);
    responses_.observe(state, stick, pos, velocity, speed);
  }

  void report(std::span<double> values) override {
    jump_.report(values);
    top_speed_.report(values.subspan(4));
    responses_.report(values.subspan(6));
  }

 private:
  ActorMeterSettings settings_;
  FirstJump jump_;
  Responses responses_;
  TopSpeed top_speed_;  ///< Last, as its records are large and seldom touched.
};

}  // namespace

MeterSpec actor_meter(const ActorMeterSettings& settings) {
  MeterSpec spec{
      {{"jump_height", "length"},
       {"time_to_apex", "s"},
       {"air_time", "s"},
       {"jump_distance", "length"},
       {"top_speed", "length/s"},
       {"time_to_top_speed", "s"},
       {"stopping_time", "s"},
       {"stopping_distance", "length"},
       {"turn_around_time", "s"},
       {"input_to_motion", "frames"}},
      [settings](std::int64_t /*rows*/) { return std::make_unique<ActorMeter>(settings); }};
  for (MeasureName& measure : spec.measures) measure.name.insert(0, settings.name + ".");
  return spec;
}

}  // namespace feelbench
