#pragma once

#include <algorithm>
#include "feelbench/cameras/look_ahead/look_ahead.hpp"

namespace feelbench {

class FlipLead final : public LookAhead {
 public:
  static constexpr std::string_view kName = "flip";
  static constexpr std::string_view kMeaning =
      "A fixed distance left or right, whichever way the target travels.";

  void declare(Fields& look_ahead) override {
    dims_ = look_ahead.dims();
    look_ahead.required("distance", "The lead.").number(distance_, measured_in("length"));
    look_ahead.key("threshold", "How far the target must turn back before the lead changes sides.")
        .number(threshold_, at_least(0, "length"));
    look_ahead.key("speed", "How fast the lead crosses over; at once unless given.")
        .number(speed_, positive("length/s"));
  }

  void settle(LeadState& state, const LeadCues& cues) const override {
    state = {};
    state.side = dot(direction_of(cues.facing, dims_), cues.right) < 0 ? -1 : 1;
    state.lead = cues.right * (state.side * distance_);
  }

  void advance(LeadState& state, const LeadCues& cues, double dt) const override {
    state.retreat = std::max(0.0, state.retreat - state.side * dot(cues.moved, cues.right));
    if (state.retreat > threshold_) {
      state.side = -state.side;
      state.retreat = 0;
    }
    const Vec3 wanted = cues.right * (state.side * distance_);
    state.lead = speed_ < kInfinity ? move_toward(state.lead, wanted, speed_ * dt) : wanted;
  }

 private:
  int dims_ = 3;
  double distance_ = 0;
  double threshold_ = 0;
  double speed_ = kInfinity;
};

}  // namespace feelbench
