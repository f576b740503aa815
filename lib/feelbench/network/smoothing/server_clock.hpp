#pragma once

#include "feelbench/base/maths.hpp"
#include "feelbench/base/time.hpp"

namespace feelbench::net {

/// A client's idea of the server's time, which packets steer.
class ServerClock {
 public:
  [[nodiscard]] bool is_set() const { return set_ != 0; }
  /// How far behind local time it is heading to be, in seconds.
  [[nodiscard]] double aim() const { return aim_; }
  [[nodiscard]] Ticks read(Ticks now) const { return now - to_ticks(lag_); }

  /// The first aim sets the clock outright.
  void steer(double lag) {
    aim_ = lag;
    if (!is_set()) lag_ = lag;
    set_ = 1;
  }
  /// Closes on the aim by at most `slew`, or at once if it is more than `jump` away.
  void adjust(double slew, double jump) {
    lag_ = std::abs(aim_ - lag_) > jump ? aim_ : move_toward(lag_, aim_, slew);
  }

 private:
  double lag_ = 0;
  double aim_ = 0;
  std::int64_t set_ = 0;
};

}  // namespace feelbench::net
