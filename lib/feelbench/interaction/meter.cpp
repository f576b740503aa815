#include "feelbench/interaction/meter.hpp"

#include <algorithm>

namespace feelbench::interact {
namespace {

class EconomyMeter final : public Meter {
 public:
  explicit EconomyMeter(const Agent& agent) : channels_(agent.channels), doing_(agent.activity) {}

  void observe(const State& state) override {
    // A row's holdings last until the next row, while its `waiting` tells of the frame before it.
    const Ticks frame = state.moment.now - now_;
    risk_by_time_ += at_risk_ * to_seconds(frame);
    if (state.flag(channels_.waiting)) waited_ += frame;
    now_ = state.moment.now;
    at_risk_ = state[channels_.at_risk];
    peak_at_risk_ = std::max(peak_at_risk_, at_risk_);
    banked_ = state[channels_.banked];
    lost_ = state[channels_.lost];
    activity_ = state[doing_];
  }

  void report(std::span<double> values) override {
    const double seconds = now_ > 0 ? to_seconds(now_) : kNull;
    const std::initializer_list<double> results{banked_,
                                                banked_ * 60 / seconds,
                                                risk_by_time_ / seconds,
                                                peak_at_risk_,
                                                lost_,
                                                to_seconds(waited_),
                                                static_cast<double>(activity_.deaths),
                                                static_cast<double>(activity_.uses),
                                                static_cast<double>(activity_.refusals)};
    std::copy(results.begin(), results.end(), values.begin());
  }

 private:
  Agent::Channels channels_;
  Block<Activity> doing_;
  Activity activity_;
  Ticks now_ = 0;
  Ticks waited_ = 0;
  double at_risk_ = 0;
  double risk_by_time_ = 0;
  double peak_at_risk_ = 0;
  double banked_ = 0;
  double lost_ = 0;
};

}  // namespace

MeterSpec economy_meter(const Agent& agent) {
  const std::string prefix = agent.actor.name + ".";
  return {{{prefix + "value_banked"},
           {prefix + "value_banked_per_minute", "1/min"},
           {prefix + "value_at_risk"},
           {prefix + "value_at_risk_max"},
           {prefix + "value_lost"},
           {prefix + "queue_wait", "s"},
           {prefix + "deaths"},
           {prefix + "uses"},
           {prefix + "refusals"}},
          [&agent](std::int64_t) { return std::make_unique<EconomyMeter>(agent); }};
}

}  // namespace feelbench::interact
