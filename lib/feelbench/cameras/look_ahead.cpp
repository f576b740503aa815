#include "feelbench/cameras/look_ahead.hpp"

#include <algorithm>
#include <array>

namespace feelbench {

void LookAhead::declare(Fields& look_ahead) {
  dims_ = look_ahead.dims();
  const auto declare_limit = [&](Fields& fields) {
    fields.key("max_distance", "The longest lead; no limit unless given.")
        .number(max_distance_, at_least(0, "length"));
  };
  const auto declare_fixed = [&](Fields& fields) {
    model_ = Model::fixed;
    fields.required("distance", "The lead.").number(distance_, measured_in("length"));
  };
  const auto declare_midpoint = [&](Fields& fields) {
    model_ = Model::midpoint;
    fields.key("weight", "The share of the way from the target to the mouse.")
        .number(weight_, between(0, 1));
    declare_limit(fields);
  };
  const auto declare_velocity = [&](Fields& fields) {
    model_ = Model::velocity;
    fields.required("time", "How far into the future to look.").number(time_, at_least(0, "s"));
    fields.key("smoothing", "Steadies the estimate of velocity; Cinemachine's range is 0 to 30.")
        .number(smoothing_, at_least(0));
    fields.key("ignore_y", "Leaves out the vertical lead, so that jumps do not swing the view.")
        .flag(ignore_y_);
    declare_limit(fields);
  };
  const auto declare_flip = [&](Fields& fields) {
    declare_fixed(fields);
    model_ = Model::flip;
    fields.key("threshold", "How far the target must turn back before the lead changes sides.")
        .number(threshold_, at_least(0, "length"));
    fields.key("speed", "How fast the lead crosses over; at once unless given.")
        .number(speed_, positive("length/s"));
  };
  look_ahead.model({
      {"none", "No lead.", [](Fields&) {}},
      {"fixed", "A fixed distance along the target's facing.", declare_fixed},
      {"midpoint", "Part of the way to the mouse.", declare_midpoint},
      {"velocity", "Where the target will be, by Cinemachine's predictor.", declare_velocity},
      {"flip", "A fixed distance left or right, whichever way the target travels.", declare_flip},
  });
}

std::string_view LookAhead::model_name() const {
  constexpr std::array kNames{"none", "fixed", "midpoint", "velocity", "flip"};
  return kNames[static_cast<std::size_t>(model_)];
}

void LookAhead::settle(LeadState& state, const LeadCues& cues) const {
  // After a cut the mouse's world position is still that of the old view, so the old lead stays.
  if (model_ == Model::midpoint) return;
  state = {};
  const Vec3 facing = direction_of(cues.facing, dims_);
  if (model_ == Model::fixed) state.lead = facing * distance_;
  if (model_ == Model::flip) {
    state.side = dot(facing, cues.right) < 0 ? -1 : 1;
    state.lead = cues.right * (state.side * distance_);
  }
}

void LookAhead::advance(LeadState& state, const LeadCues& cues, double dt) const {
  switch (model_) {
    case Model::none:
      break;
    case Model::fixed:
      state.lead = direction_of(cues.facing, dims_) * distance_;
      break;
    case Model::midpoint:
      state.lead = clamp_length((cues.mouse - cues.target) * weight_, max_distance_);
      break;
    case Model::velocity:
      predict(state, cues.moved, dt);
      break;
    case Model::flip:
      flip(state, cues, dt);
      break;
  }
}

void LookAhead::predict(LeadState& state, Vec3 moved, double dt) const {
  if (dt <= 0) return;
  const Vec3 measured = moved / dt;
  const bool slowing = length_squared(measured) < length_squared(state.velocity);
  state.velocity = smooth_damp(state.velocity, measured, state.acceleration,
                               smoothing_ / (slowing ? 30 : 10), kInfinity, dt);
  Vec3 lead = state.velocity * time_;
  if (ignore_y_) lead.y = 0;
  state.lead = clamp_length(lead, max_distance_);
}

void LookAhead::flip(LeadState& state, const LeadCues& cues, double dt) const {
  state.retreat = std::max(0.0, state.retreat - state.side * dot(cues.moved, cues.right));
  if (state.retreat > threshold_) {
    state.side = -state.side;
    state.retreat = 0;
  }
  const Vec3 wanted = cues.right * (state.side * distance_);
  state.lead = speed_ < kInfinity ? move_toward(state.lead, wanted, speed_ * dt) : wanted;
}

}  // namespace feelbench
