#pragma once

#include "feelbench/cameras/look_ahead/look_ahead.hpp"

namespace feelbench {

class VelocityLead final : public LookAhead {
 public:
  static constexpr std::string_view kName = "velocity";
  static constexpr std::string_view kMeaning =
      "Where the target will be, by Cinemachine's predictor.";

  void declare(Fields& look_ahead) override {
    look_ahead.required("time", "How far into the future to look.").number(time_, at_least(0, "s"));
    look_ahead
        .key("smoothing", "Steadies the estimate of velocity; Cinemachine's range is 0 to 30.")
        .number(smoothing_, at_least(0));
    look_ahead.key("ignore_y", "Leaves out the vertical lead, so that jumps do not swing the view.")
        .flag(ignore_y_);
    declare_limit(look_ahead, max_distance_);
  }

  void advance(LeadState& state, const LeadCues& cues, double dt) const override {
    if (dt <= 0) return;
    const Vec3 measured = cues.moved / dt;
    const bool slowing = length_squared(measured) < length_squared(state.velocity);
    state.velocity = smooth_damp(state.velocity, measured, state.acceleration,
                                 smoothing_ / (slowing ? 30 : 10), kInfinity, dt);
    Vec3 lead = state.velocity * time_;
    if (ignore_y_) lead.y = 0;
    state.lead = clamp_length(lead, max_distance_);
  }

 private:
  double time_ = 0;
  double smoothing_ = 0;
  bool ignore_y_ = false;
  double max_distance_ = kInfinity;
};

}  // namespace feelbench
