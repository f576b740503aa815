#include "feelbench/grid/walk_meter.hpp"

#include "feelbench/base/maths.hpp"

namespace feelbench {
namespace {

struct WalkReader {
  template <class Use>
  void read(const State& state, const Use& use) const {
    use(state[walk]);
  }

  Block<GridMover::Walk> walk;
};

/// The mover keeps the totals, since a step can begin and end within a frame.
class WalkGauge {
 public:
  static MeasureList<WalkGauge> measures() {
    const auto total = [](double Tally::*part) {
      return [part](const WalkGauge& gauge) {
        return gauge.tally_.busy_seconds > 0 ? gauge.tally_.*part : kNull;
      };
    };
    return {{{"path_length", "length", "The distance walked."}, total(&Tally::length)},
            {{"turns", "", "How often the mover changed the facing, also before the first step."},
             total(&Tally::turns)},
            {{"travel_time", "s", "The time spent stepping, turning or blocked."},
             total(&Tally::busy_seconds)},
            {{"time_blocked", "s", "The time spent waiting for a wall or an actor."},
             total(&Tally::blocked_seconds)}};
  }

  void observe(const GridMover::Walk& walk) { tally_ = walk.tally; }

 private:
  using Tally = GridMover::Tally;
  Tally tally_;
};

using WalkMeter = MeterOf<WalkReader, WalkGauge>;

}  // namespace

const MeasureList<Meter>& walk_measures() { return WalkMeter::measures(); }

MeterSpec walk_meter(const std::string& actor, Block<GridMover::Walk> walk) {
  return WalkMeter::spec(actor, {walk});
}

}  // namespace feelbench
