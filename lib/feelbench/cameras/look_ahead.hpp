#pragma once

#include <cstdint>

#include "feelbench/settings/settings.hpp"

namespace feelbench {

/// What a look-ahead may go by in one frame.
struct LeadCues {
  Vec3 target;
  Vec3 moved;  ///< By the target, since the frame before.
  double facing = 0;
  Vec3 mouse;  ///< In the world.
  Vec3 right;  ///< The screen's.
};

struct LeadState {
  Vec3 lead;  ///< From the target to where the camera should look.
  Vec3 velocity;
  Vec3 acceleration;
  double side = 1;     ///< For `flip`: 1 to lead rightwards, -1 leftwards.
  double retreat = 0;  ///< How far the target is back from its furthest point on that side.
};

/// How far, and which way, a camera looks beyond its target.
class LookAhead {
 public:
  enum class Model : std::uint8_t { none, fixed, midpoint, velocity, flip };

  void declare(Fields& look_ahead);
  /// For the first frame and for cuts.
  void settle(LeadState& state, const LeadCues& cues) const;
  void advance(LeadState& state, const LeadCues& cues, double dt) const;

  [[nodiscard]] Model model() const { return model_; }
  [[nodiscard]] std::string_view model_name() const;

 private:
  void predict(LeadState& state, Vec3 moved, double dt) const;
  void flip(LeadState& state, const LeadCues& cues, double dt) const;

  Model model_ = Model::none;
  int dims_ = 3;
  double distance_ = 0;
  double weight_ = 0.5;
  double max_distance_ = kInfinity;
  double time_ = 0;
  double smoothing_ = 0;
  bool ignore_y_ = false;
  double threshold_ = 0;
  double speed_ = kInfinity;
};

}  // namespace feelbench
