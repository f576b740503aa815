#include "feelbench/network/replica_meter.hpp"

#include <utility>

#include "feelbench/network/gauges/corrections.hpp"
#include "feelbench/network/gauges/error.hpp"
#include "feelbench/network/gauges/lag.hpp"
#include "feelbench/network/gauges/overshoot.hpp"
#include "feelbench/network/gauges/stutter.hpp"
#include "feelbench/network/gauges/traffic.hpp"

namespace feelbench::net {
namespace {

class ReplicaReader {
 public:
  ReplicaReader(const ReplicaSlots& replica, const Subject& actor)
      : actor_(actor), row_{.slots = replica} {}

  template <class Use>
  void read(const State& state, const Use& use) {
    const ReplicaSlots& slots = row_.slots;
    const Vec3 truth = state.get(actor_.pos);
    const Vec3 shown = state.get(slots.shown.pos);
    const double elapsed = state[kTimeSlot] - std::exchange(row_.time, state[kTimeSlot]);
    const double last_error = std::exchange(row_.error, state[slots.error]);
    row_.state = &state;
    row_.as_of = state[slots.as_of];
    row_.advanced = elapsed > 0;
    if (!row_.advanced) {
      row_.truth.pos = truth;
      row_.shown.pos = shown;
      return use(row_);
    }
    row_.teleported = state.flag(actor_.teleported);
    row_.cut = state.flag(slots.shown.teleported);
    if (row_.teleported || row_.left_behind) [[unlikely]]
      follow_teleport(truth, last_error);
    row_.truth.advance(truth, 1 / elapsed, row_.teleported);
    row_.shown.advance(shown, 1 / elapsed, row_.cut);
    use(row_);
  }

 private:
  /// A replica that shows the teleport's moment has this long to get there, as by sliding.
  static constexpr double kLongestSlide = 2;

  /// The replica has followed once it shows a time after the teleport, is nearer to this side of
  /// it, and has stopped closing in.
  void follow_teleport(Vec3 truth, double last_error) {
    if (row_.teleported) {
      teleported_at_ = row_.time;
      if (!row_.left_behind) halfway_error_ = last_error + distance(truth, row_.truth.pos) / 2;
    }
    const bool on_its_way = row_.error > halfway_error_ || row_.error < last_error * 0.999;
    row_.left_behind =
        row_.as_of < teleported_at_ || (on_its_way && row_.as_of < teleported_at_ + kLongestSlide);
  }

  Subject actor_;
  ReplicaRow row_;
  double teleported_at_ = 0;
  double halfway_error_ = 0;
};

using ReplicaMeter = MeterOf<ReplicaReader, ErrorGauge, LagGauge, StutterGauge, OvershootGauge,
                             TrafficGauge, CorrectionGauge>;

}  // namespace

const MeasureList<Meter>& replica_measures() { return ReplicaMeter::measures(); }

MeterSpec replica_meter(const std::string& name, const ReplicaSlots& replica,
                        const Subject& actor) {
  return ReplicaMeter::spec(name, {replica, actor});
}

}  // namespace feelbench::net
