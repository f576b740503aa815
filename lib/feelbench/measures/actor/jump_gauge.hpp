#pragma once

#include "feelbench/base/maths.hpp"
#include "feelbench/kernel/meter.hpp"
#include "feelbench/measures/actor/row.hpp"

namespace feelbench {

/// The first jump. A teleport on the way up discards it, and one on the way down ends it.
class JumpGauge {
 public:
  static MeasureList<JumpGauge> measures() {
    return {{{"jump_height", "length",
              "How high the first jump goes: from the last row on the ground to the highest row."},
             &JumpGauge::height_},
            {{"time_to_apex", "s",
              "The time between those two rows. Shorter feels snappy, and longer floaty."},
             &JumpGauge::time_to_apex_},
            {{"air_time", "s", "From that last row on the ground to the landing."},
             &JumpGauge::air_time_},
            {{"jump_distance", "length", "The horizontal distance from take-off to landing."},
             &JumpGauge::distance_}};
  }

  void observe(const ActorRow& row) {
    if (stage_ == Stage::over || !row.stepped) return;
    if (row.teleported) {
      stage_ = std::isnan(height_) ? Stage::adrift : Stage::over;
    } else if (stage_ == Stage::jumping) {
      fly(row);
    } else if (row.grounded) {
      stage_ = Stage::grounded;
      take_off_ = row.pos;
    } else if (stage_ != Stage::adrift) {
      if (stage_ == Stage::grounded) left_at_ = row.began;
      stage_ = row.pushed_up && row.pos.y > last_y_ ? Stage::jumping : Stage::falling;
      apex_y_ = row.pos.y;
      apex_at_ = row.ended;
    }
    last_y_ = row.pos.y;
  }

 private:
  enum class Stage : std::uint8_t {
    adrift,  ///< Not on the ground since the start or a teleport.
    grounded,
    falling,  ///< Off a ledge, from which a late jump still counts.
    jumping,
    over,
  };

  void fly(const ActorRow& row) {
    const bool rising = row.pos.y > apex_y_;
    if (rising) {
      apex_y_ = row.pos.y;
      apex_at_ = row.ended;
    }
    const bool topped = !rising || row.grounded;
    height_ = topped ? apex_y_ - take_off_.y : kNull;
    time_to_apex_ = topped ? to_seconds(apex_at_ - left_at_) : kNull;
    if (!row.grounded) return;
    stage_ = Stage::over;
    air_time_ = to_seconds(row.ended - left_at_);
    distance_ = distance({row.pos.x, 0, row.pos.z}, {take_off_.x, 0, take_off_.z});
  }

  Stage stage_ = Stage::adrift;
  Vec3 take_off_;
  Ticks left_at_ = 0;
  double last_y_ = 0;
  double apex_y_ = 0;
  Ticks apex_at_ = 0;

  double height_ = kNull;
  double time_to_apex_ = kNull;
  double air_time_ = kNull;
  double distance_ = kNull;
};

}  // namespace feelbench
