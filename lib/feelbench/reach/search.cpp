#include "feelbench/reach/search.hpp"

#include <algorithm>

#include "feelbench/reach/traversal.hpp"

namespace feelbench::reach {
namespace {

constexpr double kFirstHoldSeconds = 8.0 / 60;
/// A finer pass follows one that simulated fewer frames than this; in 3D, than a quarter of it.
constexpr std::int64_t kCheapPass = 3'000'000;
constexpr int kProbes = 2;
constexpr std::int64_t kProbeFrames = 1'500'000;
constexpr double kProbeGreed = 8;

/// Starts along `route`, and replaces it if it comes nearer.
Ending make_pass(Search& search, const Resolution& resolution, double greed, bool follows,
                 std::int64_t limit, Route& route) {
  Chart chart(search.subject, std::nullopt);
  Traversal traversal(search, chart, resolution);
  traversal.greed = greed;
  const Shortfall before = search.nearest.shortfall;
  traversal.plant(chart.stands[0], follows ? route : Route());
  const Ending ending = traversal.run(limit);
  if (ending == Ending::reached || search.nearest.shortfall < before)
    route = chart.route(search.nearest.link);
  return ending;
}

/// Where finer passes would cost too much, tries the start of some, round the nearest approach.
void probe(Search& search, int hold, Route& route) {
  for (int left = kProbes; left > 0 && hold > 1; --left) {
    hold /= 2;
    const Resolution finer(search.subject, search.survey, hold);
    if (make_pass(search, finer, kProbeGreed, true, search.frames + kProbeFrames, route) !=
        Ending::reached)
      continue;
    search.ending = Ending::reached;
    search.resolution = finer;
    return;
  }
}

}  // namespace

Search::Search(const Subject& searched, const ReachOptions& given)
    : subject(searched), options(given), survey(subject), gauge(subject), pool(options.threads) {}

int Search::first_hold() const {
  return std::max(static_cast<int>(subject.frames_in(kFirstHoldSeconds)), subject.settings().hold);
}

Route find_route(Search& search) {
  const Subject& subject = search.subject;
  State start = subject.setup.start;
  search.nearest = {search.gauge.measure(start), 0, start.get(subject.actor->body.pos)};
  Route route;
  if (subject.arrives(start)) {
    search.ending = Ending::reached;
    return route;
  }
  // Greed finds a way soon, but not the quickest, which a deadline may need.
  const bool hurried = !subject.turning_points.empty() || subject.settings().seconds;
  const std::int64_t cheap = kCheapPass / (subject.model().dims == 3 ? 4 : 1);
  const int finest = subject.settings().hold;
  double greed = 2;
  for (int hold = search.first_hold();; hold = std::max({hold / 2, finest, 1})) {
    const std::int64_t before = search.frames;
    const Resolution finer(subject, search.survey, hold);
    search.ending = make_pass(search, finer, greed, false, INT64_MAX, route);
    if (search.is_cut_short()) return route;
    search.resolution = finer;
    if (search.ending == Ending::reached || hold == finest) return route;
    if (finest == 0 && (hold == 1 || search.frames - before > cheap)) {
      probe(search, hold, route);
      return route;
    }
    if (hurried) greed = 0.75;
  }
}

}  // namespace feelbench::reach
