#pragma once

#include <algorithm>

#include "feelbench/base/maths.hpp"
#include "feelbench/kernel/meter.hpp"
#include "feelbench/measures/actor/row.hpp"

namespace feelbench {

/// How the body answers the stick: the first start, stop and reversal that are carried through,
/// with no teleport on the way.
class ResponseGauge {
 public:
  static MeasureList<ResponseGauge> measures() {
    return {{{"stopping_time", "s",
              "How slippery a stop feels: from letting go of `move` until the speed is down to "
              "0.1%, the first time that it gets there."},
             &ResponseGauge::stopping_time_},
            {{"stopping_distance", "length", "How far the body slides in that time."},
             &ResponseGauge::stopping_distance_},
            {{"turn_around_time", "s",
              "From pushing `move` the opposite way until the body moves that way."},
             &ResponseGauge::turn_time_},
            {{"input_to_motion", "frames",
              "From pushing `move` at rest to the first row with motion; 1 at best."},
             &ResponseGauge::start_frames_}};
  }

  void observe(const ActorRow& row) {
    if (row.stick != stick_) change(row);
    if (awaited_ != Response::none) resolve(row);
    if (!row.stepped) return;
    pos_ = row.ground_pos;
    velocity_ = row.velocity;
  }

 private:
  enum class Response : std::uint8_t { none, start, stop, turn };
  /// A body has stopped once it is down to this share of its speed.
  static constexpr double kStopped = 0.001;

  void change(const ActorRow& row) {
    const bool moving = velocity_ != Vec3{};
    const bool held = row.stick != Vec3{};
    Response next = held && awaited_ != Response::stop ? awaited_ : Response::none;
    if (!held && moving && std::isnan(stopping_time_)) next = Response::stop;
    if (held && moving && dot(row.stick, last_push_) < 0 && std::isnan(turn_time_))
      next = Response::turn;
    if (held && !moving && std::isnan(start_frames_)) next = Response::start;
    if (next != awaited_) {
      asked_at_ = kNever;
      asked_frame_ = std::max<std::int64_t>(row.frame - 1, 0);
      asked_velocity_ = velocity_;
      travelled_ = 0;
    }
    awaited_ = next;
    stick_ = row.stick;
    if (held) last_push_ = row.stick;
  }

  void resolve(const ActorRow& row) {
    if (awaited_ == Response::start && row.seen_moving) {
      start_frames_ = static_cast<double>(row.frame - asked_frame_);
      awaited_ = Response::none;
    }
    if (row.teleported) awaited_ = Response::none;
    if (!row.stepped) return;
    asked_at_ = std::min(asked_at_, row.began);
    travelled_ += distance(row.ground_pos, pos_);
    if (awaited_ == Response::stop && row.speed <= length(asked_velocity_) * kStopped) {
      stopping_time_ = to_seconds(row.ended - asked_at_);
      stopping_distance_ = travelled_;
      awaited_ = Response::none;
    } else if (awaited_ == Response::turn &&
               dot(row.velocity, asked_velocity_) < -1e-9 * length_squared(asked_velocity_)) {
      turn_time_ = to_seconds(row.ended - asked_at_);
      awaited_ = Response::none;
    }
  }

  Vec3 stick_;
  Vec3 last_push_;
  Vec3 pos_;
  Vec3 velocity_;

  Response awaited_ = Response::none;
  Ticks asked_at_ = 0;  ///< The start of the first step that saw the change.
  std::int64_t asked_frame_ = 0;
  Vec3 asked_velocity_;
  double travelled_ = 0;

  double stopping_time_ = kNull;
  double stopping_distance_ = kNull;
  double turn_time_ = kNull;
  double start_frames_ = kNull;
};

}  // namespace feelbench
