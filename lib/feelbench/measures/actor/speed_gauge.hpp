#pragma once

#include <array>
#include <cstddef>

#include "feelbench/base/maths.hpp"
#include "feelbench/kernel/meter.hpp"
#include "feelbench/measures/actor/row.hpp"

namespace feelbench {

/// The top speed, and how long the run-up to it takes.
class SpeedGauge {
 public:
  static MeasureList<SpeedGauge> measures() {
    return {{{"top_speed", "length/s", "The highest speed along the ground."}, &SpeedGauge::top_},
            {{"time_to_top_speed", "s",
              "How heavy a start feels: from the last row at rest to the first within 0.1% of the "
              "top speed."},
             &SpeedGauge::run_up}};
  }

  void observe(const ActorRow& row) {
    if (!row.stepped) return;
    if (row.speed <= top_ * kTolerance) {
      resting_ = true;
    } else if (resting_) {
      resting_ = false;
      set_off_at_ = row.began;
    } else if (row.teleported) {
      set_off_at_ = kNever;
    }
    if (row.speed <= top_ || row.teleported) return;
    top_ = row.speed;
    // Keeping only records that beat the last by a margin bounds how many can be near the top.
    const double last = count_ == 0 ? 0 : records_[(count_ - 1) % kRecords].speed;
    if (top_ > last * (1 + 2 * kTolerance / kRecords))
      records_[count_++ % kRecords] = {top_, row.ended - set_off_at_};
  }

 private:
  /// Speeds within this share of the top speed are full speed, and of zero, at rest.
  static constexpr double kTolerance = 0.001;
  static constexpr std::size_t kRecords = 128;

  struct Record {
    double speed;
    Ticks run_up;  ///< Negative if a teleport broke it.
  };

  [[nodiscard]] double run_up() const {
    for (std::size_t i = count_ > kRecords ? count_ - kRecords : 0; i < count_; ++i) {
      const Record& record = records_[i % kRecords];
      if (record.speed >= top_ * (1 - kTolerance))
        return record.run_up < 0 ? kNull : to_seconds(record.run_up);
    }
    return kNull;
  }

  double top_ = 0;
  bool resting_ = true;
  Ticks set_off_at_ = 0;
  std::size_t count_ = 0;
  std::array<Record, kRecords> records_{};
};

}  // namespace feelbench
