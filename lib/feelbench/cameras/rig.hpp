#pragma once

#include <cstdint>
#include <span>

#include "feelbench/cameras/camera_settings.hpp"
#include "feelbench/cameras/view.hpp"
#include "feelbench/geometry/box.hpp"

namespace feelbench {

/// One target, as a camera saw it. The flags are wide so that the state has no padding.
struct Sighting {
  Vec3 pos;
  double facing = 0;
  std::int32_t grounded = 0;
  std::int32_t teleported = 0;
};

/// What moves a camera in one frame.
struct RigInput {
  std::span<const Sighting> targets;  ///< The first gives the facing and the footing.
  Vec3 mouse{};                       ///< In the world.
  Vec3 stick{};
  double trauma = 0;  ///< Added in this frame.
  double time = 0;
  double dt = 0;
};

/// A camera's part of the state. The points are places for the view's centre, before `offset`.
struct RigState {
  Vec3 target;  ///< The middle of the targets.
  LeadState look_ahead;
  Vec3 anchor;  ///< The goal, after the dead zone.
  Vec3 focus;   ///< After smoothing and the hard limit.
  Vec3 velocity;
  Vec3 centre;  ///< After the bounds.

  double yaw = 0;
  double pitch = 0;
  Vec3 orbited;  ///< The yaw and pitch that the player has added.
  ViewAxes axes;
  ViewAxes level;  ///< Turned by the yaw alone.
  double scale = 1;
  double trauma = 0;
  double roll = 0;
  Random noise;  ///< For the shake.
  std::int64_t cuts = 0;
  CameraView view;
};

/// The middle of the box that holds the targets.
inline Vec3 middle_of(std::span<const Sighting> targets) {
  if (targets.size() == 1) [[likely]]
    return targets[0].pos;
  Box box{targets[0].pos, targets[0].pos};
  for (const Sighting& target : targets.subspan(1)) box = box.joined({target.pos, target.pos});
  return box.centre();
}

inline bool any_teleported(std::span<const Sighting> targets) {
  std::int32_t any = 0;
  for (const Sighting& target : targets) any |= target.teleported;
  return any != 0;
}

/// A camera's pipeline: target, look-ahead, zones, smoothing, bounds, shake.
class Rig {
 public:
  explicit Rig(CameraSettings settings);

  [[nodiscard]] const CameraSettings& settings() const { return settings_; }

  /// Whether its view is always orthographic and along the world's own axes, which saves turning
  /// every point into the view's.
  [[nodiscard]] bool is_square() const { return square_; }
  /// Whether nothing of its view but the eye has changed since the start, or can in this frame.
  [[nodiscard]] bool is_plain(const State& whole) const {
    return plain_view_ && whole.revision == 0;
  }
  [[nodiscard]] bool may_lead() const { return leads_ || replaced_; }
  [[nodiscard]] LookAheadTraits look_ahead_traits() const { return look_ahead_traits_; }
  /// Says that another view is shown in place of its own, of which it then knows nothing.
  void note_replaced() {
    replaced_ = true;
    square_ = plain_view_ = false;
  }

  /// Puts the camera at rest on its targets.
  void start(RigState& state, std::span<const Sighting> targets) const;
  /// Starts the smoothing model's own values afresh. `whole` is the state that holds `state`.
  void settle_smoothing(const RigState& state, State& whole) const;
  void advance(RigState& state, const RigInput& input, State& whole) const;

  /// The point in the world under a position on the screen.
  [[nodiscard]] Vec3 point_under(const RigState& state, Vec3 screen) const;
  /// Where the centre would be for a target, with no look-ahead, zones, smoothing or bounds.
  [[nodiscard]] Vec3 home(const RigState& state, Vec3 target) const;
  /// Where the centre will end up if its goal stays put.
  [[nodiscard]] Vec3 resting_place(const RigState& state) const;

 private:
  void turn(RigState& state, Vec3 stick, double dt) const;
  void settle(RigState& state, std::span<const Sighting> targets, Vec3 mouse, bool bounded) const;
  void follow(RigState& state, const RigInput& input, State& whole) const;
  [[nodiscard]] Vec3 in_dead_zone(const RigState& state, Vec3 wanted, bool grounded) const;
  [[nodiscard]] Vec3 eased(RigState& state, double dt, State& whole) const;
  [[nodiscard]] const ViewAxes& smoothing_axes(const RigState& state) const;
  void zoom(RigState& state, std::span<const Sighting> targets, double kept) const;
  void place_centre(RigState& state) const;
  void show(RigState& state, double time) const;

  [[nodiscard]] double depth(const RigState& state) const;
  [[nodiscard]] Vec3 half_view(const RigState& state) const;
  [[nodiscard]] bool clamps(CameraBounds::Clamp what) const;
  [[nodiscard]] Vec3 in_bounds(const RigState& state, Vec3 centre) const;
  [[nodiscard]] Vec3 in_hard_limit(const RigState& state, Vec3 centre) const;

  CameraSettings settings_;
  Vec3 half_;  ///< Half the view at scale 1; in perspective, at a depth of 1.
  LookAheadTraits look_ahead_traits_;
  bool leads_;
  bool square_;
  bool plain_view_;
  bool centred_;  ///< Whether the target is held in the middle of the screen.
  bool replaced_ = false;
};

}  // namespace feelbench
