// A line that closes `rate * dt` of a gap keeps `1 - rate * dt` of any nudge to its value. Nudging
// a copy of the state and stepping it finds such lines, however they are written.
#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/cameras/camera.hpp"
#include "feelbench/kernel/actor_scripts.hpp"
#include "feelbench/kernel/step.hpp"

namespace feelbench::auditing {
namespace {

/// How many times shorter the second trial step is.
constexpr double kShortening = 8;
constexpr int kMostProbes = 200;

/// A step that closes `rate * dt` of a gap, and more than all of it.
struct Overshoot {
  double rate = 0;
  double dt = 0;
  bool in_fixed_step = false;
};

double longest_frame(const AuditContext& audit) {
  const AuditSettings& settings = audit.settings();
  return std::max({settings.hitch, settings.rates.empty() ? 0 : 1 / settings.rates.front(),
                   to_seconds(audit.model().clock.longest_frame())});
}

Finding overshoot_finding(const std::string& subject, const std::string& what, Ticks time,
                          const Overshoot& overshoot, std::string fix, const Place& place) {
  const double percent = (overshoot.rate * overshoot.dt - 1) * 100;
  return {
      Flaw::unstable_smoothing,
      subject,
      time,
      percent,
      "%",
      fmt::format("{0} closes {1:.4g} * dt of its gap, so it overshoots below {1:.4g} {2}s a "
                  "second and diverges below {3:.4g}: a {2} of {4:.3g} s overshoots by {5:.0f}%",
                  what, overshoot.rate, overshoot.in_fixed_step ? "fixed step" : "frame",
                  overshoot.rate / 2, overshoot.dt, percent),
      std::move(fix),
      place};
}

/// One number that an actor's scripts can assign.
struct Assignable {
  const Actor* actor = nullptr;
  std::string name;
  Slot slot = 0;
  double last = 0;
  std::int64_t changing_for = 0;
  int probes_left = kMostProbes;
};

std::vector<Assignable> assignables(const Model& model, const State& start) {
  std::vector<Assignable> all;
  for (const Column& column : all_columns(model.layout)) {
    const Channel& channel = *column.channel;
    const Actor* actor = model.find_actor(channel.name.substr(0, channel.name.find('.')));
    if (actor == nullptr || actor->playback || !channel.use.writable || !channel.use.traced)
      continue;
    all.push_back({actor, column.name, column.slot, start[column.slot]});
  }
  return all;
}

class Nudger {
 public:
  explicit Nudger(const AuditContext& audit)
      : audit_(audit),
        model_(audit.model()),
        long_(longest_frame(audit)),
        nudge_(length_in(model_.length_unit, 0.125, 2)) {}

  std::optional<Overshoot> probe(const Assignable& value, const State& state) {
    const double kept = share_kept(model_, value, state, long_, nudge_);
    const auto agrees = [&](double share) { return std::abs(share - kept) < 2e-3 * (1 - kept); };
    // A rule that is not linear in the gap is no smoothing: a chase, a flag or a bounce.
    if (!(kept < -1e-3) || !agrees(share_kept(model_, value, state, long_, nudge_ / 8)))
      return std::nullopt;
    const auto scales = [&](double share) { return agrees(1 - (1 - share) * kShortening); };
    if (scales(share_kept(model_, value, state, long_ / kShortening, nudge_)))
      return Overshoot{(1 - kept) / long_, long_};
    if (const Model* finer = finer_model();
        finer != nullptr && scales(share_kept(*finer, value, state, long_, nudge_)))
      return Overshoot{(1 - kept) / model_.clock.fixed_dt(), model_.clock.fixed_dt(), true};
    return std::nullopt;
  }

 private:
  /// The model with shorter fixed steps, if it has any and can share states.
  const Model* finer_model() {
    const std::optional<double> rate = model_.clock.fixed_hz();
    if (!rate) return nullptr;
    if (!finer_) finer_ = audit_.spec().bind({{"clock.fixed_hz", *rate * kShortening}}).model;
    const State& own = model_.layout.initial();
    const State& other = finer_->layout.initial();
    return own.slots.size() == other.slots.size() && own.bytes.size() == other.bytes.size()
               ? finer_.get()
               : nullptr;
  }

  /// The value after one frame of `dt`, with one fixed step in it.
  double after(const Model& model, const Assignable& value, const State& state, double dt,
               double nudge) {
    trial_ = state;
    const ActorScripts& scripts = *value.actor->scripts;
    if (model.clock.interpolates() && state.flag(scripts.drawn)) {
      trial_.set(value.actor->body.pos, state.get(scripts.true_pos));
      trial_[scripts.drawn] = 0;
    }
    const Moment& was = state.moment;
    const Ticks now = was.now + to_ticks(dt);
    trial_.moment = {
        was.frame + 1, now,    was.now, dt, was.now, now, was.fixed_done + was.fixed_due, 1,
        now,           was.now};
    trial_[kFrameSlot] += 1;
    trial_[kTimeSlot] = to_seconds(now);
    trial_[kDtSlot] = dt;
    trial_[value.slot] += nudge;
    try {
      step_actor(model, *value.actor, trial_);
    } catch (const Error&) {
      return kNull;  // The nudge made a value that the scripts never meet.
    }
    return trial_[value.slot];
  }

  double share_kept(const Model& model, const Assignable& value, const State& state, double dt,
                    double nudge) {
    const double plain = after(model, value, state, dt, 0);
    return (after(model, value, state, dt, nudge) - plain) / nudge;
  }

  const AuditContext& audit_;
  const Model& model_;
  double long_;
  double nudge_;
  std::shared_ptr<const Model> finer_;
  State trial_;
};

/// Often at the start of a change, then now and again.
bool is_due(std::int64_t frames) { return (frames & (frames - 1)) == 0 || frames % 32 == 0; }

void check_value(AuditContext& audit, Nudger& nudger, Assignable& value, const State& state) {
  value.changing_for = state[value.slot] != value.last ? value.changing_for + 1 : 0;
  value.last = state[value.slot];
  if (value.changing_for == 0 || !is_due(value.changing_for) || value.probes_left == 0) return;
  --value.probes_left;
  const std::optional<Overshoot> overshoot = nudger.probe(value, state);
  if (!overshoot) return;
  value.probes_left = 0;
  const std::string name = value.name.substr(value.actor->name.size() + 1);
  audit.add(
      overshoot_finding(
          value.actor->name, value.name,
          audit.model().clock.time_of(state.moment.frame - value.changing_for + 1), *overshoot,
          fmt::format("Close `1 - exp(-{:.4g} * dt)` of it instead.", overshoot->rate),
          line_for(audit, *value.actor,
                   {.shows_in = {name, name.starts_with("pos") ? "vel" : name},
                    .from = {name},
                    .words = {"lerp", "dt"}})),
      {}, fmt::format("{:.3g}", overshoot->rate));
}

/// Of the cameras' models only Godot's can overshoot; the others stop at their goal.
void check_camera(AuditContext& audit, const Camera& camera, Vec3 moved, Ticks time) {
  if (!camera.settings().traits.overshoots) return;
  const CameraSmoothing& smoothing = *camera.settings().smoothing.model;
  for (int axis = 0; axis < audit.model().dims; ++axis) {
    const Overshoot overshoot{smoothing.tuning[axis], longest_frame(audit)};
    if (moved[axis] == 0 || overshoot.rate * overshoot.dt <= 1.001) continue;
    audit.add(overshoot_finding(
        camera.name(), fmt::format("camera '{}'", camera.name()), time, overshoot,
        fmt::format("Lower `speed` to {:.3g}, or use the model `cinemachine` with a `damping` of "
                    "{:.3g}, which eases alike at any rate.",
                    1 / overshoot.dt, maths::log(100) / overshoot.rate),
        setting_at(audit, {"cameras", camera.name(), "smoothing", "speed"})));
  }
}

void check_unstable_smoothing(AuditContext& audit) {
  const State& start = audit.written().setup.start;
  // Each nudge copies the state, which in a crowd is that of an excerpt.
  std::vector<Assignable> values =
      audit.is_crowd() ? std::vector<Assignable>{} : assignables(audit.model(), start);
  Nudger nudger(audit);
  audit.written().play([&](const State& state) {
    for (Assignable& value : values) check_value(audit, nudger, value, state);
    for (const Camera& camera : cameras_of(audit.model())) {
      check_camera(audit, camera, camera.view(state).eye - camera.view(start).eye,
                   state.moment.now);
    }
  });
}

void check_one_of_a_crowd(AuditContext& audit, const Actor& actor) {
  if (!audit.is_crowd()) return;
  std::vector<Assignable> values = assignables(audit.model(), audit.written().setup.start);
  std::erase_if(values, [&](const Assignable& value) { return value.actor != &actor; });
  Nudger nudger(audit);
  audit.written().play([&](const State& state) {
    for (Assignable& value : values) check_value(audit, nudger, value, state);
  });
}

}  // namespace

Check unstable_smoothing_check() {
  return {.experiment = check_unstable_smoothing,
          .turn = Turn::before_any_run,
          .of_actor = check_one_of_a_crowd};
}

}  // namespace feelbench::auditing
