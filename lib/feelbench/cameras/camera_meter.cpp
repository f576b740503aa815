#include "feelbench/cameras/camera_meter.hpp"

#include <algorithm>
#include <array>

#include "feelbench/cameras/gauges.hpp"

namespace feelbench {
namespace {

class CameraMeter final : public Meter {
 public:
  CameraMeter(const Rig& rig, CameraSlots slots, int dims, std::int64_t rows)
      : rig_(rig),
        slots_(slots),
        dims_(dims),
        settling_(rows, rig.settings().settled_within),
        warning_(rows) {}

  void observe(const State& state) override {
    const RigState& camera = state[slots_.rig];
    const std::span<const Sighting> targets = state.all(slots_.targets);
    const Row row{
        state[kTimeSlot],          middle_of(targets), camera.target, camera.look_ahead.lead,
        state.get(slots_.pointer), targets[0].facing,  camera.cuts};
    const bool cut = state.moment.frame == 0 || row.cuts != last_.cuts;
    const double dt = to_seconds(state.moment.now - state.moment.before);
    // A camera that updates before its target cuts a frame after the teleport.
    const bool jumped = cut || rig_.cuts_for(targets);
    const Vec3 heading = jumped ? Vec3{} : heading_of(row.target - last_.target);
    if (cut) restart();

    observe_framing(camera, row, heading);
    observe_steadiness(camera.view, row.target, dt);
    observe_sight(camera.view, targets, row, heading, dt);
    if (!cut) observe_settling(camera, row);
    last_ = row;
  }

  void report(std::span<double> values) override {
    settling_.stop();
    const std::array results{lead_,
                             lag_,
                             settling_.overshoot(),
                             settling_.settling_time(),
                             std::sqrt(jerk_squared_.value()),
                             std::sqrt(peak_jerk_squared_),
                             std::sqrt(jitter_squared_.value()),
                             time_off_screen_,
                             ahead_.value(),
                             least_ahead_,
                             warning_.least()};
    std::copy(results.begin(), results.end(), values.begin());
  }

 private:
  struct Row {
    double time = 0;
    Vec3 target;
    Vec3 followed;  ///< The target as the camera saw it, which may be a frame late.
    Vec3 lead;
    Vec3 pointer;
    double facing = 0;
    std::int64_t cuts = 0;
  };

  static Vec3 heading_of(Vec3 moved) {
    const double size = length(moved);
    return size > kStill ? moved * (1 / size) : Vec3{};
  }

  void restart() {
    eye_.restart();
    on_screen_.restart();
    settling_.stop();
    warning_.restart();
  }

  void observe_framing(const RigState& camera, const Row& row, Vec3 heading) {
    const Vec3 ahead = camera.centre - rig_.home(camera, row.target);
    lead_ = std::max(lead_, dot(ahead, heading_of(row.lead)));
    if (heading == Vec3{}) return;
    lag_ = std::fmax(lag_, std::max(0.0, -dot(ahead, heading)));
  }

  void observe_steadiness(const CameraView& view, Vec3 target, double dt) {
    eye_.add(view.eye, dt);
    if (eye_.has(3)) {
      const double squared = length_squared(eye_.jerk());
      jerk_squared_.add(squared, dt);
      peak_jerk_squared_ = std::fmax(peak_jerk_squared_, squared);
    }
    const Vec3 screen = view.to_screen(target);
    on_screen_.add({screen.x * view.half.x, screen.y * view.half.y, 0}, dt);
    if (on_screen_.has(2)) jitter_squared_.add(length_squared(on_screen_.kink()), dt);
  }

  void observe_sight(const CameraView& view, std::span<const Sighting> targets, const Row& row,
                     Vec3 heading, double dt) {
    const auto in_view = [&](const Sighting& target) { return view.contains(target.pos); };
    if (!std::all_of(targets.begin(), targets.end(), in_view)) time_off_screen_ += dt;

    const bool travelling = heading != Vec3{};
    warning_.add(row.time, view);
    if (travelling) warning_.reach(row.target);

    if (dt <= 0) return;
    const Vec3 way = travelling ? heading : direction_of(row.facing, dims_);
    const double ahead = view.distance_to_edge(row.target, way, rig_.settings().far);
    ahead_.add(ahead, dt);
    least_ahead_ = std::fmin(least_ahead_, ahead);
  }

  void observe_settling(const RigState& camera, const Row& row) {
    const LookAheadTraits lead = rig_.settings().look_ahead.model->traits();
    const bool aimed = (lead.follows_facing && row.facing != last_.facing) ||
                       (lead.follows_mouse && row.pointer != last_.pointer);
    Vec3 drive = heading_of(row.followed - last_.followed);
    if (aimed && drive == Vec3{}) drive = heading_of(row.lead - last_.lead);
    if (drive != Vec3{}) {
      settling_.disturb(row.time, camera.centre, drive);
    } else {
      settling_.rest(row.time, camera.centre, rig_.resting_place(camera));
    }
  }

  const Rig& rig_;
  CameraSlots slots_;
  int dims_;
  Row last_;

  double lead_ = 0;
  double lag_ = kNull;
  SettlingGauge settling_;
  Derivatives eye_;
  TimedMean jerk_squared_;
  double peak_jerk_squared_ = kNull;
  Derivatives on_screen_;
  TimedMean jitter_squared_;
  double time_off_screen_ = 0;
  TimedMean ahead_;
  double least_ahead_ = kNull;
  WarningGauge warning_;
};

}  // namespace

MeterSpec camera_meter(const std::string& camera, const Rig& rig, CameraSlots slots, int dims) {
  return {{{camera + ".lead", "length"},
           {camera + ".lag", "length"},
           {camera + ".overshoot", "length"},
           {camera + ".settling_time", "s"},
           {camera + ".jerk", "length/s^3"},
           {camera + ".jerk_max", "length/s^3"},
           {camera + ".jitter", "length"},
           {camera + ".time_off_screen", "s"},
           {camera + ".visible_ahead", "length"},
           {camera + ".visible_ahead_min", "length"},
           {camera + ".warning_time", "s"}},
          [&rig, slots, dims](std::int64_t rows) {
            return std::make_unique<CameraMeter>(rig, slots, dims, rows);
          }};
}

}  // namespace feelbench
