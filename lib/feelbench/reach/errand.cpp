#include "feelbench/reach/errand.hpp"

#include "feelbench/kernel/step.hpp"

namespace feelbench::reach {

Route joined(const Route& route) {
  Route whole;
  for (const Stretch& stretch : route) {
    if (stretch.frames == 0) continue;
    if (whole.empty() || whole.back().action != stretch.action)
      whole.push_back({stretch.action, 0});
    whole.back().frames += stretch.frames;
  }
  return whole;
}

bool move_change(Route& route, std::size_t stretch, int shift, int given_back) {
  const int before = static_cast<int>(route[stretch - 1].frames) + shift;
  const int after = static_cast<int>(route[stretch].frames) - given_back;
  if (before < 0 || after < 0) return false;
  route[stretch - 1].frames = static_cast<std::uint32_t>(before);
  route[stretch].frames = static_cast<std::uint32_t>(after);
  return true;
}

bool Errand::is_done_from(State state, Route& route, std::size_t first) {
  for (std::size_t i = first; i < route.size(); ++i) {
    if (route[i].frames > 0) subject.hold(route[i].action, state);
    for (std::uint32_t played = 1; played <= route[i].frames; ++played) {
      step(subject.model(), state);
      ++frames;
      if (arrives(state)) {
        route[i].frames = played;
        route.resize(i + 1);
        return true;
      }
      if (subject.ends_route(state)) return false;
    }
  }
  return false;
}

Route Errand::tidy(Route route, std::int64_t budget) {
  const std::int64_t limit = frames + budget;
  route = joined(route);
  for (std::size_t before = SIZE_MAX; route.size() < before;) {
    before = route.size();
    route = tidy_once(std::move(route), limit);
  }
  return route;
}

Route Errand::tidy_once(Route route, std::int64_t limit) {
  State state = start;
  for (std::size_t i = 0; i < route.size() && frames < limit; ++i) {
    // Without this stretch, or with a neighbour's action in its place.
    Route simpler{{route[i].action, 0}};
    if (i > 0) simpler.push_back({route[i - 1].action, route[i].frames});
    if (i + 1 < route.size()) simpler.push_back({route[i + 1].action, route[i].frames});
    for (const Stretch& stretch : simpler) {
      Route tried = route;
      tried[i] = stretch;
      if (!is_done_from(state, tried, i)) continue;
      route = std::move(tried);
      break;
    }
    subject.play(route[i], state);
  }
  return joined(route);
}

}  // namespace feelbench::reach
