#include "feelbench/interaction/meter.hpp"

#include <algorithm>

namespace feelbench::interact {
namespace {

struct EconomyRow {
  Ticks time = 0;
  double at_risk = 0;
  double banked = 0;
  double lost = 0;
  bool waiting = false;
  Activity activity;
};

struct EconomyReader {
  template <class Use>
  void read(const State& state, const Use& use) const {
    const Agent::Channels& channels = agent->channels;
    use(EconomyRow{state.moment.now, state[channels.at_risk], state[channels.banked],
                   state[channels.lost], state.flag(channels.waiting), state[agent->activity]});
  }

  const Agent* agent;
};

class EconomyGauge {
 public:
  static MeasureList<EconomyGauge> measures() {
    using Gauge = const EconomyGauge&;
    return {{{"value_banked", "", "What it has put by: `banked` at the end."},
             [](Gauge gauge) { return gauge.last_.banked; }},
            {{"value_banked_per_minute", "1/min", "That over the run's length."},
             [](Gauge gauge) { return gauge.last_.banked * 60 / gauge.seconds(); }},
            {{"value_at_risk", "", "What a death would cost: the mean of `at_risk` over time."},
             [](Gauge gauge) { return gauge.risk_by_time_ / gauge.seconds(); }},
            {{"value_at_risk_max", "", "The most that was at risk."}, &EconomyGauge::peak_at_risk_},
            {{"value_lost", "", "What deaths did cost: `lost` at the end."},
             [](Gauge gauge) { return gauge.last_.lost; }},
            {{"queue_wait", "s",
              "Time spent only waiting: the queue was working, and the actor used nothing and "
              "stood still, with its `motion` and its `vel`, less any push on the ground, under "
              "0.001."},
             [](Gauge gauge) { return to_seconds(gauge.waited_); }},
            {{"deaths", "", "How often it died."},
             [](Gauge gauge) { return static_cast<double>(gauge.last_.activity.deaths); }},
            {{"uses", "", "How often it used something."},
             [](Gauge gauge) { return static_cast<double>(gauge.last_.activity.uses); }},
            {{"refusals", "", "How often a use was refused."},
             [](Gauge gauge) { return static_cast<double>(gauge.last_.activity.refusals); }}};
  }

  void observe(const EconomyRow& row) {
    // A row's holdings last until the next row, while its `waiting` tells of the frame before it.
    const Ticks frame = row.time - last_.time;
    risk_by_time_ += last_.at_risk * to_seconds(frame);
    if (row.waiting) waited_ += frame;
    peak_at_risk_ = std::max(peak_at_risk_, row.at_risk);
    last_ = row;
  }

 private:
  [[nodiscard]] double seconds() const { return last_.time > 0 ? to_seconds(last_.time) : kNull; }

  EconomyRow last_;
  Ticks waited_ = 0;
  double risk_by_time_ = 0;
  double peak_at_risk_ = 0;
};

using EconomyMeter = MeterOf<EconomyReader, EconomyGauge>;

}  // namespace

const MeasureList<Meter>& economy_measures() { return EconomyMeter::measures(); }

MeterSpec economy_meter(const Agent& agent) {
  return EconomyMeter::spec(agent.actor.name, {&agent});
}

}  // namespace feelbench::interact
