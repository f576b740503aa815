#include "feelbench/cameras/camera_meter.hpp"

#include <utility>

#include "feelbench/cameras/gauges/framing.hpp"
#include "feelbench/cameras/gauges/settling.hpp"
#include "feelbench/cameras/gauges/sight.hpp"
#include "feelbench/cameras/gauges/steadiness.hpp"
#include "feelbench/cameras/gauges/warning.hpp"

namespace feelbench {
namespace {

template <class Space>
struct CameraReader {
  using Vec = typename Space::Vec;

  template <class Use>
  void read(const State& state, const Use& use) {
    const RigState& camera = state[slots.rig];
    const std::span<const Sighting> targets(&state[slots.targets],
                                            Space::kOneTarget ? 1 : slots.targets.count);
    const Vec3 middle = middle_of(targets);
    const Vec target = Space::point(middle);
    const bool cut = std::exchange(cuts, camera.cuts) != camera.cuts || state.moment.frame == 0;
    // A camera that updates before its target cuts a frame after the teleport.
    const bool teleported = cut || any_teleported(targets);
    const Vec moved = target - std::exchange(last_target, target);
    const double stride = length(moved);
    const bool travels = !teleported && stride > kStill;
    use(CameraRow<Space>{.rig = *rig,
                         .camera = camera,
                         .targets = targets,
                         .dims = dims,
                         .time = state[kTimeSlot],
                         .dt = to_seconds(state.moment.now - state.moment.before),
                         .middle = middle,
                         .target = target,
                         .heading = travels ? moved * (1 / stride) : Vec{},
                         .pointer = state.get(slots.pointer),
                         .travels = travels,
                         .cut = cut,
                         .teleported = teleported});
  }

  const Rig* rig;
  CameraSlots slots;
  int dims;
  Vec last_target{};
  std::int64_t cuts = 0;
};

template <class Space>
using CameraMeter = MeterOf<CameraReader<Space>, FramingGauge<Space>, SettlingGauge<Space>,
                            SteadinessGauge<Space>, SightGauge<Space>, WarningGauge<Space>>;

}  // namespace

MeterSpec camera_meter(const std::string& camera, const Rig& rig, CameraSlots slots, int dims) {
  return dims == 2 && rig.is_square() && slots.targets.count == 1
             ? CameraMeter<FlatSpace>::spec(camera, {&rig, slots, dims})
             : CameraMeter<AnySpace>::spec(camera, {&rig, slots, dims});
}

const MeasureList<Meter>& camera_measures() { return CameraMeter<AnySpace>::measures(); }

}  // namespace feelbench
