#pragma once

#include <vector>

#include <cstdint>
#include "feelbench/geometry/box.hpp"

namespace feelbench {

/// How a solid or trigger moves: at a steady velocity, or along waypoints.
struct Route {
  enum class Repeat : std::uint8_t { ping_pong, loop, once };

  Vec3 velocity{};
  std::vector<Vec3> waypoints{};  ///< Offsets from where it starts, which is the first stop.
  std::vector<double> times{};    ///< If given, when it is at each waypoint.
  double speed = 1;
  double wait = 0;  ///< Seconds spent at each stop.
  Repeat repeat = Repeat::ping_pong;

  [[nodiscard]] bool moves() const { return velocity != Vec3{} || !waypoints.empty(); }
};

/// A route as a function of time, in seconds from the run's start.
class Track {
 public:
  /// A stretch of steady motion, or of rest.
  struct Leg {
    double begins = 0;
    Vec3 from;
    Vec3 velocity;
  };

  explicit Track(const Route& route);

  [[nodiscard]] Vec3 offset(double time) const;
  [[nodiscard]] Vec3 velocity(double time) const;
  [[nodiscard]] double top_speed() const { return top_speed_; }
  /// The offset always lies in `range().moved(drift() * time)`.
  [[nodiscard]] const Box& range() const { return range_; }
  [[nodiscard]] Vec3 drift() const { return drift_; }
  [[nodiscard]] const std::vector<Leg>& legs() const { return legs_; }
  [[nodiscard]] double period() const { return period_; }

 private:
  void follow_times(const Route& route);
  /// Also reduces `time` to the first round.
  [[nodiscard]] const Leg& leg_at(double& time) const;

  std::vector<Leg> legs_;
  double period_ = 0;  ///< 0 if the last leg never ends.
  double top_speed_ = 0;
  Box range_;
  Vec3 drift_;
};

}  // namespace feelbench
