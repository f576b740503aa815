// A speed that is multiplied by dt once too often halves whenever the steps do.
#include <algorithm>
#include <map>
#include <span>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"

namespace feelbench::auditing {
namespace {

constexpr int kMostStarts = 6;

/// The velocities along one axis in up to a second from rest, while the input stays as it is.
struct Start {
  [[nodiscard]] double peak() const {
    double peak = 0;
    for (const double speed : speeds) peak = std::max(peak, std::abs(speed));
    return peak;
  }
  /// The share of a step's gain in speed that the next step gains.
  [[nodiscard]] double fading() const {
    const double gain = speeds[2] - speeds[1];
    return std::abs(gain) > 1e-6 * peak() ? (speeds[3] - speeds[2]) / gain : 0;
  }

  std::size_t move = 0;
  std::vector<double> speeds{};
  double travel = 0;
};

double speed_along(const Path& path, std::size_t move, int axis) {
  return (path.actor().traits.whole_pixels ? path.moves[move].vel : path.moves[move].motion)[axis];
}

/// The first from that move on.
std::optional<Start> start_from(const Path& path, std::size_t from, int axis) {
  const double still = 1e-4 * path.size();
  for (std::size_t first = std::max<std::size_t>(from, 1); first < path.moves.size(); ++first) {
    if (std::abs(speed_along(path, first, axis)) <= still ||
        std::abs(speed_along(path, first - 1, axis)) > still)
      continue;
    Start start{first};
    for (std::size_t i = first;
         i <= path.after(first, 1) && path.moves[i].held == path.moves[first].held; ++i) {
      start.speeds.push_back(speed_along(path, i, axis));
      start.travel += start.speeds.back() * path.moves[i].dt;
    }
    if (start.speeds.size() >= 4) return start;
  }
  return std::nullopt;
}

std::optional<Start> start_near(const Path& path, Ticks time, int axis) {
  constexpr Ticks kNear = kTicksPerSecond / 8;
  std::optional<Start> start = start_from(path, path.at(time - kNear), axis);
  return start && path.moves[start->move].time <= time + kNear ? start : std::nullopt;
}

/// Its steps a second, and its top speed.
std::pair<double, double> pace_of(const Path& path, const Start& start, const Model& model) {
  const auto moves = std::span(path.moves).subspan(start.move + 1, start.speeds.size() - 1);
  const double frame = 1 / model.clock.hz();
  const bool skips_frames =
      std::ranges::any_of(moves, [&](const Move& move) { return move.dt > 1.5 * frame; });
  if (!skips_frames || !is_games(model, path.actor())) return {1 / moves[0].dt, start.peak()};
  // A game's rows are frames, and the whole of a fixed step's move shows in one of them.
  const double step = model.clock.fixed_dt();
  return {1 / step, start.peak() * frame / step};
}

void check_extra_dt(AuditContext& audit, const Actor& actor) {
  const Path path = Path::of(audit.written(), actor.name);
  std::map<double, Path> others;
  const auto start_with = [&](double factor, Ticks time, int axis) {
    if (!others.contains(factor))
      others.emplace(factor, Path::of(audit.vary("scaled", audit.faster(factor)), actor.name));
    return start_near(others.at(factor), time, axis);
  };
  const auto halves = [](const Start& slow, const Start& fast) {
    return std::abs(slow.peak() / fast.peak() - 2) < 0.15;
  };
  for (int axis = 0; axis < audit.model().dims; ++axis) {
    std::optional<Start> own = start_from(path, 0, axis);
    for (int tried = 0; own && tried < kMostStarts;
         ++tried, own = start_from(path, own->move + own->speeds.size(), axis)) {
      const Move& move = path.moves[own->move];
      if (std::abs(own->travel) < unseen_distance(audit.model(), actor) / 2) continue;
      const std::optional<Start> slower = start_with(0.5, move.time, axis);
      if (!slower || !halves(*slower, *own)) continue;
      // A mover may drop a move that has become too short.
      const std::optional<Start> faster = start_with(2, move.time, axis);
      if (faster && !halves(*own, *faster)) continue;
      // Friction that takes a share in each step also leaves a top speed in proportion to dt.
      const double fading = own->fading();
      if (fading > 0.02 && fading < 0.999 &&
          std::abs(slower->fading() - fading) < 0.1 * (1 - fading))
        continue;

      const std::string unit = audit.model().unit() + "/s";
      const auto [rate, peak] = pace_of(path, *own, audit.model());
      return audit.add(
          {Flaw::extra_dt, actor.name, move.time, peak, unit,
           fmt::format("{}'s speed along {} is multiplied by dt twice: it reaches {:.3g} {} with "
                       "{:.0f} steps a second, and {:.3g} with half as many",
                       actor.name, "xyz"[axis], peak, unit, rate,
                       peak * slower -> peak() / own -> peak()),
           fmt::format(
               "A velocity is by the second, and the move applies dt. Take one `{}` out, and "
               "divide the speed by {:.0f} to keep today's feel.",
               dialect_of(audit.model(), actor).dt, rate),
           line_for(audit, actor,
                    {.shows_in = motion_along({&"xyz"[axis], 1}),
                     .from = {"dt"},
                     .words = {"dt", "dt dt", "="},
                     .state = move.state})});
    }
  }
}

}  // namespace

Check extra_dt_check() { return {.of_design = check_extra_dt}; }

}  // namespace feelbench::auditing
