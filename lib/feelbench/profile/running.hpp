#pragma once

#include "feelbench/profile/subject.hpp"

namespace feelbench::profiling {

/// From rest up to a steady speed, and back to rest once the control is let go.
class RunTrial {
 public:
  /// The subject must have a control to run with.
  explicit RunTrial(const Subject& subject);

  [[nodiscard]] Reading top_speed() const;
  [[nodiscard]] Reading time_to_top_speed() const;
  [[nodiscard]] Reading stopping_time() const;
  [[nodiscard]] Reading stopping_distance() const;
  [[nodiscard]] Reading turn_around_time() const;
  [[nodiscard]] Reading input_latency() const;
  /// Speed against time, with the stay at top speed cut short.
  [[nodiscard]] Curve curve() const;

  /// A trial of that length in which it runs from the wait's end until `until`.
  [[nodiscard]] Trial running(Frame until, Frame frames) const;
  /// A frame by which it has reached its top speed, or as near as it gets.
  [[nodiscard]] Frame at_speed() const;
  /// How far it has come from its start by a row.
  [[nodiscard]] Vec3 offset(Frame row) const;

 private:
  /// The frames that it takes to stop, and the track that shows it.
  struct Stop {
    const Track* track = nullptr;
    std::optional<Frame> row{};
  };

  void play(Frame hold);
  [[nodiscard]] double speed(Frame row) const;
  [[nodiscard]] Frame first_at_top_speed() const;
  [[nodiscard]] Frame first_in_motion() const;
  [[nodiscard]] bool has_input() const { return !control_.input.empty(); }
  [[nodiscard]] Stop stop() const;

  const Subject& subject_;
  Control control_;
  Frame press_;
  Frame release_ = 0;
  double scale_ = 1;
  double room_ = kInfinity;  ///< How far the game lets it go.
  const Track* track_ = nullptr;
  std::vector<Vec3> velocities_;
  double top_ = 0;
  bool steady_ = false;
};

}  // namespace feelbench::profiling
