#pragma once

#include "feelbench/profile/running.hpp"

namespace feelbench::profiling {

/// One flight in a track, by its rows.
struct Arc {
  /// The first flight that begins at or after a row; nothing until it has passed its top.
  static std::optional<Arc> after(const Track& track, Frame from);

  [[nodiscard]] double height() const { return track->y(apex) - track->y(takeoff); }

  const Track* track = nullptr;
  Frame takeoff = 0;  ///< The last row on the ground.
  Frame apex = 0;
  std::optional<Frame> landing{};  ///< The first row back on it.
};

/// The jump from standing, and the trials that build on it.
class JumpTrial {
 public:
  /// The subject must have a control to jump with.
  explicit JumpTrial(const Subject& subject);

  /// False if it rises for as long as the button is held. Then nothing else may be asked.
  [[nodiscard]] bool has_top() const { return held_.has_value(); }
  [[nodiscard]] Reading jump_height() const;
  [[nodiscard]] Reading time_to_apex() const;
  [[nodiscard]] Reading air_time() const;
  [[nodiscard]] Reading short_hop_height() const;
  [[nodiscard]] Reading jump_distance(const RunTrial& run) const;
  [[nodiscard]] Reading air_control(const RunTrial& run) const;
  [[nodiscard]] Reading air_jumps() const;
  [[nodiscard]] Reading input_latency() const;
  /// Height against time.
  [[nodiscard]] Curve full_curve() const;
  [[nodiscard]] Curve short_curve() const;
  /// Height against distance.
  [[nodiscard]] Curve running_curve(const RunTrial& run) const;

  /// The frame in which the standing jump is set off.
  [[nodiscard]] Frame start() const { return subject_.controls.wait + subject_.controls.charge; }
  /// The frames from one press to the next, so that each comes just after the top of a jump.
  [[nodiscard]] Frame period() const;
  /// Adds `count` presses, a period apart from frame `first` on, each held to the top.
  void press(Trial& trial, Frame first, int count = 1) const;
  /// How many such presses lifted it, up to the first that did not, or until it is as low as
  /// `floor`.
  [[nodiscard]] int launches(const Track& track, Frame first, int count, double floor) const;
  /// How far a press in that frame lifts it at first, over how far the standing jump does. 0 if it
  /// does not.
  [[nodiscard]] double launch(const Track& track, Frame frame) const;
  /// The rows after a press that `launch` reads.
  [[nodiscard]] Frame launch_frames() const;
  /// Plays a trial for as long as it takes to land from the flight that begins at or after `from`.
  [[nodiscard]] std::optional<Arc> fly(Trial trial, Frame from) const;

 private:
  [[nodiscard]] const Arc& held() const;
  [[nodiscard]] Frame delay() const { return held().takeoff - start(); }
  [[nodiscard]] Frame rise_frames() const;
  [[nodiscard]] std::optional<Arc> full_jump() const;
  [[nodiscard]] std::optional<Arc> short_hop() const;
  [[nodiscard]] std::optional<Arc> running_jump(const RunTrial& run) const;

  const Subject& subject_;
  Control control_;
  std::optional<Arc> held_;
};

}  // namespace feelbench::profiling
