#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/dialect.hpp"
#include "feelbench/audit/trials.hpp"

namespace feelbench::auditing {
namespace {

constexpr double kLeastHang = 0.06;

/// The last move in which the body still presses up at the height that `first` stopped it at.
std::size_t end_of_hang(const Path& path, const Flight& flight, std::size_t first) {
  std::size_t last = first;
  for (std::size_t i = first + 1; i < flight.end; ++i) {
    const Move& move = path.moves[i];
    // An engine lets a body tremble against a ceiling.
    if (std::abs(move.pos.y - path.moves[first].pos.y) >
        (move.on_ceiling ? 1e-2 : 1e-3) * path.size())
      break;
    if (move.on_ceiling || move.vel.y > 0) last = i;
  }
  return last;
}

/// A jump's hang ends by itself. A jetpack's, or a grip on the ceiling, lasts until the button is
/// let go, and flight begins with a press in the air.
bool is_a_jumps(const Path& path, const Flight& flight, std::size_t first, std::size_t last) {
  const std::vector<Move>& moves = path.moves;
  if (last + 1 >= flight.end || moves[last + 1].held != moves[last - 1].held) return false;
  for (std::size_t i = flight.first + 2; i < first; ++i) {
    const double rounding =
        path.actor().traits.whole_pixels ? 1.01 / moves[i].dt : 1e-3 * path.size();
    if (moves[i].motion.y > moves[i - 1].motion.y + rounding) return false;
  }
  return true;
}

void read_ceiling_stick(AuditContext& audit, const Path& path) {
  const Actor& actor = path.actor();
  for (const Flight& flight : path.flights()) {
    std::size_t first = flight.first;
    const auto is_at_top = [&](const Move& move) {
      const double below = path.moves[flight.first - 1].pos.y + flight.rise - move.pos.y;
      return below <= (move.on_ceiling ? 1e-2 : 1e-3) * path.size();
    };
    while (first < flight.end && !is_at_top(path.moves[first])) ++first;
    if (flight.rise <= 0 || first == flight.end) continue;
    const std::size_t last = end_of_hang(path, flight, first);
    const double hang = path.seconds(first, last);
    // With no ceiling in the level, only speed that is left over tells this from the top of a jump.
    const bool stopped = path.moves[first + 1 < flight.end ? first + 1 : first].on_ceiling ||
                         path.moves[last].on_ceiling || path.moves[first].vel.y > path.size();
    if (!stopped || last < first + 2 || hang < kLeastHang || !is_a_jumps(path, flight, first, last))
      continue;
    return audit.add(
        {Flaw::ceiling_stick, actor.name, path.moves[first].time, hang, "s",
         fmt::format("{} hangs under a ceiling for {:.3g} s, as its upward speed outlasts the bump",
                     actor.name, hang),
         fmt::format("Clear the upward speed when {}, and end any timer that holds a jump.",
                     dialect_of(audit.model(), actor).on_ceiling),
         line_for(audit, actor,
                  {.shows_in = motion_along("y"),
                   .from = {"dt"},
                   .words = {"dt", "+="},
                   .state = path.moves[first].state})});
  }
}

void try_bumping_head(Trials& trials) {
  if (!trials.controls()[Role::jump] ||
      !(trials.actor().traits.collides || trials.actor().playback))
    return;
  const Trial jump = trials.jumping(0);
  const profiling::Track& free = trials.track(jump);
  const double rest = free.y(trials.after(0));
  const double underside = rest - trials.controls().staging.origin.y + 1.2 * trials.size() +
                           (free.y(free.highest(trials.after(0), free.last())) - rest) / 4;
  Played played = trials.play("under a ceiling", jump, [&](Json& solids) {
    // An engine collides less exactly with a vast box.
    const double reach =
        8 * trials.size() + length(level(free.at(free.last()).pos - free.at(0).pos));
    Json ceiling = solids.items().front();
    ceiling["box"]["min"] = trials.point({-reach, underside, -reach});
    ceiling["box"]["max"] = trials.point({reach, underside + 2 * trials.size(), reach});
    solids.push(std::move(ceiling));
  });
  read_ceiling_stick(played.audit, played.path);
}

}  // namespace

Check ceiling_stick_check() { return {.read = read_ceiling_stick, .trial = try_bumping_head}; }

}  // namespace feelbench::auditing
