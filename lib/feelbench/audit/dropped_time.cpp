#include "feelbench/audit/dropped_time.hpp"

#include <algorithm>

#include "feelbench/audit/lines.hpp"
#include "feelbench/audit/path.hpp"

namespace feelbench::auditing {
namespace {

constexpr std::size_t kLongestDip = 3;
constexpr int kLeastDips = 3;

/// A walk at one speed, but for brief dips after which it goes straight on.
struct DippingWalk {
  [[nodiscard]] double mean() const { return travelled / seconds; }

  std::size_t first = 0;  ///< The end of its first dip. It runs to the end of its last.
  double speed = 0;
  double travelled = 0;
  double seconds = 0;
  int dips = 0;
};

/// The one with the most dips.
DippingWalk dipping_walk(const Path& path) {
  const std::vector<Move>& moves = path.moves;
  DippingWalk best;
  DippingWalk walk;
  double travelled = 0;
  std::size_t last_full = 0;
  for (std::size_t i = 1; i < moves.size(); ++i) {
    const double speed = length(moves[i].motion);
    const bool is_full = std::abs(speed - walk.speed) < 1e-3 * walk.speed;
    if (!is_full && (speed > walk.speed || i > last_full + kLongestDip)) {
      walk = {.speed = speed};
      last_full = i;
    } else if (is_full && std::exchange(last_full, i) + 1 < i) {
      // At a corner a walker that loses no time cuts across, which shortens its step too.
      std::size_t before = i - 1;
      while (length(moves[before].motion) < 0.999 * walk.speed) --before;
      const bool is_straight = distance(moves[i].motion, moves[before].motion) < 0.01 * walk.speed;
      if (walk.first == 0) {
        walk.first = i;
        travelled = 0;
      } else {
        walk.dips += is_straight ? 1 : 0;
        walk.travelled = travelled;
        walk.seconds = path.seconds(walk.first - 1, i - 1);
      }
      if (walk.dips > best.dips) best = walk;
    }
    travelled += speed * moves[i].dt;
  }
  return best;
}

/// The share of a run of moves in which it is as fast as `speed`.
double share_at(const Path& path, Ticks from, double seconds, double speed) {
  const std::size_t first = path.at(from);
  const std::size_t last = path.after(first, seconds);
  const auto count = std::count_if(
      path.moves.begin() + static_cast<std::ptrdiff_t>(first),
      path.moves.begin() + static_cast<std::ptrdiff_t>(last),
      [&](const Move& move) { return std::abs(length(move.motion) / speed - 1) < 0.01; });
  return static_cast<double>(count) / static_cast<double>(std::max<std::size_t>(last - first, 1));
}

std::vector<Path> paths_at(const AuditContext& audit, double hz) {
  const Variation run =
      audit.vary("compared", {.hz = hz, .seconds = std::min(audit.seconds(), 60.0)});
  std::vector<Path> paths = Path::for_all(run);
  run.play([&](const State& state) {
    for (Path& path : paths) path.observe(state);
  });
  return paths;
}

}  // namespace

void find_dropped_time(AuditContext& audit) {
  const std::vector<double>& rates = audit.settings().rates;
  std::vector<Path> fast;
  // At one rate a tile may take a whole number of frames.
  for (const double hz : {rates.front(), std::round(rates.front() * 1.1)}) {
    const std::vector<Path> slow = paths_at(audit, hz);
    for (std::size_t i = 0; i < slow.size(); ++i) {
      const Actor& actor = slow[i].actor();
      const DippingWalk walk = dipping_walk(slow[i]);
      if (walk.dips < kLeastDips || actor.traits.on_grid ||
          is_recorded(audit.model(), *audit.model().actors[i]))
        continue;
      if (fast.empty()) fast = paths_at(audit, rates.back());
      const Move& first = slow[i].moves[walk.first];
      const DippingWalk finer = dipping_walk(fast[i]);
      const bool dips_too =
          finer.dips >= kLeastDips && std::abs(finer.speed / walk.speed - 1) < 0.01;
      const double best = dips_too ? finer.mean() : walk.speed;
      if (!dips_too && share_at(fast[i], first.time, walk.seconds / 2, walk.speed) < 0.95) continue;
      if (best - walk.mean() <= audit.settings().tolerance * best) continue;
      const std::string unit = audit.model().unit() + "/s";
      audit.add(
          {Flaw::frame_rate, actor.name, first.time, best - walk.mean(), unit,
           fmt::format(
               "{}'s pace depends on the frame rate, as it stops short for the rest of a frame "
               "again and again: {:.4g} {} at {:g} Hz and {:.4g} at {:g} Hz",
               actor.name, walk.mean(), unit, hz, best, rates.back()),
           "On arrival, carry the rest of the frame's step on towards the next tile, as the `grid` "
           "mover does.",
           line_for(audit, *audit.model().actors[i],
                    {.shows_in = motion_along("xyz"),
                     .from = {"dt"},
                     .words = {"min", "move_toward", "clamp_length"},
                     .state = first.state})});
    }
  }
}

}  // namespace feelbench::auditing
