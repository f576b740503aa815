#pragma once

#include "feelbench/settings/model_choice.hpp"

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

/// What moves a lead while its target stands still.
struct LookAheadTraits {
  bool follows_facing = false;
  bool follows_mouse = false;
};

/// How far, and which way, a camera looks beyond its target. This base gives no lead.
class LookAhead {
 public:
  static constexpr std::string_view kName = "none";
  static constexpr std::string_view kMeaning = "No lead.";

  virtual ~LookAhead() = default;

  virtual void declare(Fields& /*look_ahead*/) {}
  [[nodiscard]] virtual LookAheadTraits traits() const { return {}; }
  /// For the first frame and for cuts.
  virtual void settle(LeadState& state, const LeadCues& /*cues*/) const { state = {}; }
  virtual void advance(LeadState& /*state*/, const LeadCues& /*cues*/, double /*dt*/) const {}

 protected:
  static void declare_limit(Fields& look_ahead, double& max_distance);
};

/// Reads a camera's `look_ahead`, which may be absent.
ModelChoice<LookAhead> declare_look_ahead(Setting setting);

}  // namespace feelbench
