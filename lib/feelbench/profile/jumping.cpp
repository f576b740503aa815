#include "feelbench/profile/jumping.hpp"

#include <algorithm>

namespace feelbench::profiling {
namespace {

constexpr double kLongestFlight = 16;
constexpr int kMostAirJumps = 12;

Curve heights_in_time(const std::optional<Arc>& arc) {
  Curve points;
  if (!arc) return points;
  const Track& track = *arc->track;
  for (Frame row = arc->takeoff; row <= arc->landing.value_or(track.last()); ++row)
    points.emplace_back(static_cast<double>(row - arc->takeoff) * track.dt,
                        track.y(row) - track.y(arc->takeoff));
  return points;
}

double distance_between(const Track& track, Frame from, Frame to) {
  return length(along({1, 0, 1}, track.at(to).pos - track.at(from).pos));
}

}  // namespace

std::optional<Arc> Arc::after(const Track& track, Frame from) {
  const double tolerance = height_tolerance(track);
  const auto risen =
      track.first(from + 1, [&](Frame row) { return track.y(row) > track.y(from) + tolerance; });
  if (!risen) return std::nullopt;
  Arc arc{&track, *risen - 1, *risen};
  const double ground = track.y(arc.takeoff);
  const auto is_down = [&](Frame row) {
    // A body that lands without snapping may stop a little above where it took off.
    const bool low = track.y(row) - ground < (track.y(arc.apex) - ground) / 2;
    return track.y(row) <= ground + tolerance ||
           (low && track.at(row).grounded && !track.at(arc.apex).grounded);
  };
  for (Frame row = *risen; row <= track.last() && !arc.landing; ++row) {
    if (track.y(row) > track.y(arc.apex)) arc.apex = row;
    const bool bounced = row > arc.apex + 1 && track.y(row + 1) > track.y(row) + tolerance &&
                         track.y(row) - ground < (track.y(arc.apex) - ground) / 2;
    if (is_down(row) || bounced) arc.landing = row;
  }
  if (!arc.landing && track.y(track.last()) > track.y(arc.apex) - tolerance) return std::nullopt;
  return arc;
}

JumpTrial::JumpTrial(const Subject& subject)
    : subject_(subject), control_(subject.controls[Role::jump].value_or(Control{})) {
  const Controls& controls = subject.controls;
  for (double seconds = 1; seconds <= kLongestFlight && !held_; seconds *= 4) {
    const Frame end = start() + subject.arena.frames(seconds);
    const Track& track = subject.play(
        Trial{.frames = end}.hold(control_, controls.wait, controls.charge > 0 ? start() : end));
    held_ = Arc::after(track, start());
    const bool rose =
        track.y(track.highest(start(), end)) > track.y(start()) + height_tolerance(track);
    if (!rose && !subject.controls_are_fresh) throw StaleControls{};
  }
}

const Arc& JumpTrial::held() const {
  if (!held_) throw std::logic_error("a jump without a top was measured");
  return *held_;
}

Frame JumpTrial::period() const {
  return held().apex - start() + std::max<Frame>(subject_.arena.frames(0.05), 2);
}

void JumpTrial::press(Trial& trial, Frame first, int count) const {
  const Frame charge = subject_.controls.charge;
  for (Frame frame = first; frame < first + count * period(); frame += period()) {
    if (charge == 0) {
      trial.hold(control_, frame, frame + held().apex - start());
    } else {
      trial.hold(control_, frame - (frame == first ? charge : 1), frame);
    }
  }
}

Frame JumpTrial::rise_frames() const {
  return std::max<Frame>((held().apex - held().takeoff) / 4, 2);
}

Frame JumpTrial::launch_frames() const { return delay() + 2 + rise_frames(); }

double JumpTrial::launch(const Track& track, Frame frame) const {
  const auto best_rise = [&](const Track& rows, Frame pressed) {
    double best = 0;
    for (Frame row = pressed; row + rise_frames() <= pressed + launch_frames(); ++row)
      best = std::max(best, rows.y(row + rise_frames()) - rows.y(row));
    return best;
  };
  const double usual = best_rise(*held().track, start());
  const double before = std::max(track.y(frame) - track.y(frame - rise_frames()), 0.0);
  const double rise = best_rise(track, frame);
  return rise > before + 0.2 * usual ? rise / usual : 0;
}

int JumpTrial::launches(const Track& track, Frame first, int count, double floor) const {
  for (int made = 0; made < count; ++made) {
    const Frame frame = first + made * period();
    const auto is_low = [&](Frame row) { return track.y(row) <= floor + height_tolerance(track); };
    const bool landed =
        made > 0 &&
        track.first(frame - period() + launch_frames(), is_low).value_or(kNever) <= frame + delay();
    if (landed || launch(track, frame) == 0) return made;
  }
  return count;
}

std::optional<Arc> JumpTrial::fly(Trial trial, Frame from) const {
  const Frame last_change =
      std::max(from, trial.changes.empty() ? 0 : trial.changes.rbegin()->first);
  std::optional<Arc> arc;
  for (Frame watched = 2 * period(); !(arc && arc->landing); watched *= 4) {
    trial.frames = std::min(last_change, from + kMostAirJumps * period()) + watched;
    arc = Arc::after(subject_.play(trial), from);
    if (subject_.arena.seconds(watched) > kLongestFlight / 4) break;
  }
  return arc;
}

std::optional<Arc> JumpTrial::full_jump() const {
  Trial trial;
  press(trial, start());
  return fly(trial, start());
}

std::optional<Arc> JumpTrial::short_hop() const {
  const Frame wait = subject_.controls.wait;
  return fly(Trial{}.hold(control_, wait, wait + 1), wait);
}

std::optional<Arc> JumpTrial::running_jump(const RunTrial& run) const {
  const Frame frame = run.at_speed() + subject_.controls.charge;
  Trial trial = run.running(kNever, 0);
  trial.changes.erase(kNever);
  press(trial, frame);
  return fly(trial, frame);
}

Reading JumpTrial::jump_height() const { return {held().height()}; }

Reading JumpTrial::time_to_apex() const {
  return {subject_.arena.seconds(held().apex - held().takeoff)};
}

Reading JumpTrial::input_latency() const { return {static_cast<double>(delay() + 1)}; }

Reading JumpTrial::air_time() const {
  const std::optional<Arc> arc = full_jump();
  if (!arc || !arc->landing) return {kNull, "It does not land from its jump."};
  return {subject_.arena.seconds(*arc->landing - arc->takeoff)};
}

Reading JumpTrial::short_hop_height() const {
  const std::optional<Arc> arc = short_hop();
  return arc ? Reading{arc->height()} : Reading{kNull, "A press of one frame gives no jump."};
}

Reading JumpTrial::jump_distance(const RunTrial& run) const {
  const std::optional<Arc> arc = running_jump(run);
  if (!arc || !arc->landing) return {kNull, "It makes no whole jump while it runs."};
  return {distance_between(*arc->track, arc->takeoff, *arc->landing)};
}

Reading JumpTrial::air_control(const RunTrial& run) const {
  const Control steer = subject_.controls.run.value_or(Control{});
  if (steer.input.empty()) return {};
  // Steering begins well clear of the ground, which some actors sense from a little above it.
  const Frame steered = held().takeoff + rise_frames();
  Trial trial;
  trial.changes[steered][steer.input] = steer.value;
  press(trial, start());
  const std::optional<Arc> arc = fly(trial, start());
  if (!arc || !arc->landing) return {};
  const Frame frames = std::max<Frame>(*arc->landing - rise_frames() / 2 - 1 - steered, 1);
  const Frame wait = subject_.controls.wait;
  const Track& on_foot = subject_.play(run.running(wait + frames, wait + frames));
  return {distance_between(*arc->track, steered, steered + frames) /
          distance_between(on_foot, wait, wait + frames)};
}

Reading JumpTrial::air_jumps() const {
  for (const int presses : {3, kMostAirJumps + 2}) {
    Trial trial{.frames = start() + (presses - 1) * period() + launch_frames()};
    press(trial, start(), presses);
    const int made = launches(subject_.play(trial), start(), presses, held().track->y(start()));
    if (made < presses) return {std::max(made - 1.0, 0.0)};
  }
  return {kNull, "It can jump in the air without end."};
}

Curve JumpTrial::full_curve() const { return heights_in_time(full_jump()); }

Curve JumpTrial::short_curve() const { return heights_in_time(short_hop()); }

Curve JumpTrial::running_curve(const RunTrial& run) const {
  const std::optional<Arc> arc = running_jump(run);
  Curve points = heights_in_time(arc);
  for (Frame i = 0; arc && i < std::ssize(points); ++i)
    points[static_cast<std::size_t>(i)].first =
        distance_between(*arc->track, arc->takeoff, arc->takeoff + i);
  return points;
}

}  // namespace feelbench::profiling
