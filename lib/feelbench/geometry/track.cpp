#include "feelbench/geometry/track.hpp"

#include <algorithm>

namespace feelbench {

Track::Track(const Route& route) {
  if (route.waypoints.empty()) {
    legs_.push_back({0, {}, route.velocity});
    drift_ = route.velocity;
    top_speed_ = length(route.velocity);
    return;
  }
  if (!route.times.empty()) {
    follow_times(route);
    return;
  }
  std::vector<Vec3> stops = route.waypoints;
  if (route.repeat == Route::Repeat::ping_pong) {
    stops.insert(stops.end(), route.waypoints.rbegin() + 1, route.waypoints.rend());
  }
  if (route.repeat != Route::Repeat::once) stops.emplace_back();

  Vec3 at;
  double time = 0;
  for (const Vec3 stop : stops) {
    if (stop == at) continue;
    if (route.wait > 0) legs_.push_back({time, at, {}});
    legs_.push_back({time + route.wait, at, normalize(stop - at) * route.speed});
    time += route.wait + distance(at, stop) / route.speed;
    at = stop;
    range_ = range_.joined({at, at});
  }
  legs_.push_back({time, at, {}});
  if (route.repeat != Route::Repeat::once) period_ = time;
  top_speed_ = route.speed;
}

void Track::follow_times(const Route& route) {
  Vec3 at;
  double time = 0;
  for (std::size_t i = 0; i < route.waypoints.size(); ++i) {
    const Vec3 stop = route.waypoints[i];
    if (route.times[i] > time) {
      legs_.push_back({time, at, (stop - at) / (route.times[i] - time)});
      top_speed_ = std::max(top_speed_, length(legs_.back().velocity));
    }
    at = stop;
    time = route.times[i];
    range_ = range_.joined({at, at});
  }
  legs_.push_back({time, at, {}});
  if (route.repeat != Route::Repeat::once) period_ = time;
}

const Track::Leg& Track::leg_at(double& time) const {
  // `fmod` is exact, so every platform agrees on it.
  if (period_ > 0) time = std::fmod(time, period_);
  const auto before = [](double moment, const Leg& leg) { return moment < leg.begins; };
  return *(std::upper_bound(legs_.begin() + 1, legs_.end(), time, before) - 1);
}

Vec3 Track::offset(double time) const {
  const Leg& leg = leg_at(time);
  return leg.from + leg.velocity * (time - leg.begins);
}

Vec3 Track::velocity(double time) const { return leg_at(time).velocity; }

}  // namespace feelbench
