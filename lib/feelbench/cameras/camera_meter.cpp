#include "feelbench/cameras/camera_meter.hpp"

#include <algorithm>
#include <utility>

#include "feelbench/cameras/gauges/framing.hpp"
#include "feelbench/cameras/gauges/settling.hpp"
#include "feelbench/cameras/gauges/sight.hpp"
#include "feelbench/cameras/gauges/steadiness.hpp"
#include "feelbench/cameras/gauges/warning.hpp"

namespace feelbench {
namespace {

struct CameraReader {
  CameraRow read(const State& state) {
    const RigState& camera = state[slots.rig];
    const std::span<const Sighting> targets = state.all(slots.targets);
    const Vec3 target = middle_of(targets);
    const bool cut = std::exchange(cuts, camera.cuts) != camera.cuts || state.moment.frame == 0;
    // A camera that updates before its target cuts a frame after the teleport.
    const bool teleported = cut || std::any_of(targets.begin(), targets.end(),
                                               [](const auto& one) { return one.teleported != 0; });
    const Vec3 moved = target - std::exchange(last_target, target);
    return {.rig = *rig,
            .camera = camera,
            .targets = targets,
            .dims = dims,
            .time = state[kTimeSlot],
            .dt = to_seconds(state.moment.now - state.moment.before),
            .target = target,
            .heading = teleported ? Vec3{} : heading_of(moved),
            .pointer = state.get(slots.pointer),
            .cut = cut,
            .teleported = teleported};
  }

  const Rig* rig;
  CameraSlots slots;
  int dims;
  Vec3 last_target{};
  std::int64_t cuts = 0;
};

using CameraMeter =
    MeterOf<CameraReader, FramingGauge, SettlingGauge, SteadinessGauge, SightGauge, WarningGauge>;

}  // namespace

MeterSpec camera_meter(const std::string& camera, const Rig& rig, CameraSlots slots, int dims) {
  return CameraMeter::spec(camera, {&rig, slots, dims});
}

const MeasureList<Meter>& camera_measures() { return CameraMeter::measures(); }

}  // namespace feelbench
