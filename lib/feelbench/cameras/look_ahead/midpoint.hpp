#pragma once

#include "feelbench/cameras/look_ahead/look_ahead.hpp"

namespace feelbench {

class MidpointLead final : public LookAhead {
 public:
  static constexpr std::string_view kName = "midpoint";
  static constexpr std::string_view kMeaning = "Part of the way to the mouse.";

  void declare(Fields& look_ahead) override {
    look_ahead.key("weight", "The share of the way from the target to the mouse.")
        .number(weight_, between(0, 1));
    declare_limit(look_ahead, max_distance_);
  }

  [[nodiscard]] LookAheadTraits traits() const override { return {.follows_mouse = true}; }

  /// After a cut the mouse's world position is still that of the old view, so the old lead stays.
  void settle(LeadState& /*state*/, const LeadCues& /*cues*/) const override {}

  void advance(LeadState& state, const LeadCues& cues, double /*dt*/) const override {
    state.lead = clamp_length((cues.mouse - cues.target) * weight_, max_distance_);
  }

 private:
  double weight_ = 0.5;
  double max_distance_ = kInfinity;
};

}  // namespace feelbench
