#pragma once

#include "feelbench/cameras/look_ahead/look_ahead.hpp"

namespace feelbench {

class FixedLead final : public LookAhead {
 public:
  static constexpr std::string_view kName = "fixed";
  static constexpr std::string_view kMeaning = "A fixed distance along the target's facing.";

  void declare(Fields& look_ahead) override {
    dims_ = look_ahead.dims();
    look_ahead.required("distance", "The lead.").number(distance_, measured_in("length"));
  }

  [[nodiscard]] LookAheadTraits traits() const override { return {.follows_facing = true}; }

  void settle(LeadState& state, const LeadCues& cues) const override { advance(state, cues, 0); }

  void advance(LeadState& state, const LeadCues& cues, double /*dt*/) const override {
    state.lead = direction_of(cues.facing, dims_) * distance_;
  }

 private:
  int dims_ = 3;
  double distance_ = 0;
};

}  // namespace feelbench
