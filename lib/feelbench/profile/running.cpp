#include "feelbench/profile/running.hpp"

#include <algorithm>

namespace feelbench::profiling {
namespace {

constexpr double kLongestRun = 32;

}  // namespace

RunTrial::RunTrial(const Subject& subject)
    : subject_(subject),
      control_(subject.controls.run.value_or(Control{})),
      press_(subject.controls.wait) {
  const Arena& arena = subject.arena;
  for (double seconds = 1; seconds <= kLongestRun && !steady_; seconds *= 2) {
    play(arena.frames(seconds));
    while (subject.controls.staging.has_floor && scale_ < 1000 &&
           length(offset(track_->last())) > 0.4 * arena.reach() * scale_) {
      scale_ *= 10;
      play(arena.frames(seconds));
    }
    // Some games keep the player on the screen. Its run ends before that stops it.
    Frame last_moving = release_;
    while (last_moving > press_ && speed(last_moving) == 0) --last_moving;
    if (last_moving == press_ && !subject.controls_are_fresh) throw StaleControls{};
    if (last_moving < release_) {
      room_ = length(offset(release_));
      play(std::max<Frame>((last_moving - press_) / 2, 1));
      break;
    }
  }
}

void RunTrial::play(Frame hold) {
  release_ = press_ + hold;
  track_ = &subject_.play(running(release_, release_ + subject_.arena.frames(0.5)));
  velocities_ = track_->velocities(press_, subject_.controls.ground_axes());
  const std::optional<double> steady = steady_speed(velocities_, press_, release_);
  steady_ = steady.has_value();
  top_ = steady.value_or(speed(release_));
}

Trial RunTrial::running(Frame until, Frame frames) const {
  return Trial{.frames = frames, .scale = scale_}.hold(control_, press_, until);
}

double RunTrial::speed(Frame row) const {
  return length(velocities_[static_cast<std::size_t>(row)]);
}

Vec3 RunTrial::offset(Frame row) const {
  return along(subject_.controls.ground_axes(), track_->at(row).pos - track_->at(0).pos);
}

Frame RunTrial::first_at_top_speed() const {
  return track_->first(press_, [&](Frame row) { return speed(row) >= top_ * (1 - kSpeedShare); })
      .value_or(release_);
}

Frame RunTrial::first_in_motion() const {
  return track_->first(press_, [&](Frame row) { return speed(row) > top_ * kSpeedShare / 10; })
      .value_or(release_);
}

Frame RunTrial::at_speed() const {
  return std::min(first_at_top_speed() + subject_.arena.frames(0.25), release_);
}

Reading RunTrial::top_speed() const {
  if (steady_) return {top_};
  return {kNull, fmt::format("Its speed has not levelled off after {:.3g} s of running.",
                             subject_.arena.seconds(release_ - press_))};
}

Reading RunTrial::time_to_top_speed() const {
  if (!steady_ || !has_input()) return {};
  return {subject_.arena.seconds(first_at_top_speed() - first_in_motion() + 1)};
}

Reading RunTrial::input_latency() const {
  return has_input() ? Reading{static_cast<double>(first_in_motion() - press_)} : Reading{};
}

RunTrial::Stop RunTrial::stop() const {
  Stop found;
  for (double seconds = 0.5; seconds <= kLongestRun && !found.row; seconds *= 4) {
    found.track = &subject_.play(running(release_, release_ + subject_.arena.frames(seconds)));
    const std::vector<Vec3> velocities =
        found.track->velocities(press_, subject_.controls.ground_axes());
    found.row = found.track->first(release_ + 1, [&](Frame row) {
      return length(velocities[static_cast<std::size_t>(row)]) <= top_ * kSpeedShare;
    });
  }
  const Vec3 end = found.track->at(found.track->last()).pos - found.track->at(0).pos;
  if (length(along(subject_.controls.ground_axes(), end)) > 0.99 * room_) found.row.reset();
  return found;
}

Reading RunTrial::stopping_time() const {
  if (!has_input()) return {};
  const std::optional<Frame> row = stop().row;
  if (row) return {subject_.arena.seconds(*row - release_)};
  return {kNull, "It does not come to rest by itself once the control is let go."};
}

Reading RunTrial::stopping_distance() const {
  if (!has_input()) return {};
  const auto [track, row] = stop();
  if (!row) return {};
  return {length(
      along(subject_.controls.ground_axes(), track->at(*row).pos - track->at(release_).pos))};
}

Reading RunTrial::turn_around_time() const {
  const std::optional<Control>& reverse = subject_.controls.reverse;
  for (double seconds = 0.5; reverse && seconds <= kLongestRun; seconds *= 4) {
    const Frame end = release_ + subject_.arena.frames(seconds);
    const Track& track = subject_.play(running(release_, end).hold(*reverse, release_, end));
    const std::vector<Vec3> velocities = track.velocities(press_, subject_.controls.ground_axes());
    const Vec3 ahead = normalize(velocities[static_cast<std::size_t>(release_)]);
    const auto turned = track.first(release_ + 1, [&](Frame row) {
      return dot(velocities[static_cast<std::size_t>(row)], ahead) < -top_ * kSpeedShare / 10;
    });
    if (turned) return {subject_.arena.seconds(*turned - release_)};
  }
  return {};
}

Curve RunTrial::curve() const {
  Curve points;
  const auto add = [&](double value) {
    points.emplace_back(subject_.arena.seconds(std::ssize(points)), value);
  };
  for (Frame row = press_; row <= at_speed(); ++row) add(speed(row));
  if (!has_input()) return points;
  const auto [track, stopped] = stop();
  const std::vector<Vec3> velocities = track->velocities(press_, subject_.controls.ground_axes());
  for (Frame row = release_ + 1; row <= stopped.value_or(track_->last()); ++row)
    add(length(velocities[static_cast<std::size_t>(row)]));
  return points;
}

}  // namespace feelbench::profiling
