#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/base/plural.hpp"

namespace feelbench::auditing {
namespace {

/// The slope that a flight goes down, in degrees, if it is no jump and that slope is under all of
/// it.
std::optional<double> slope_hopped(const AuditContext& audit, const Path& path,
                                   const Flight& flight) {
  const std::vector<Move>& moves = path.moves;
  if (flight.rise > unseen_distance(audit.model(), path.actor())) return std::nullopt;
  const std::size_t last = std::min(flight.end, moves.size() - 1);
  const std::optional<RayHit> end = path.ground_under(last);
  const Vec3 travel = level(moves[last].pos - moves[flight.first - 1].pos);
  if (!end || slope_of(end->normal) < 3 || dot(travel, end->normal) <= 0) return std::nullopt;
  const Vec3 from_slope = moves[flight.first].pos - end->point;
  if (std::abs(dot(from_slope, end->normal)) > path.size() / 2) return std::nullopt;
  // This mover stands on a slope that is too steep to climb, so a landing proves nothing.
  const std::optional<Slot> limit = mover_slot(audit.model(), path.actor(), "slope_limit");
  if (limit && slope_of(end->normal) > audit.written().setup.start[*limit]) return std::nullopt;
  return slope_of(end->normal);
}

void read_slope_hops(AuditContext& audit, const Path& path) {
  const Actor& actor = path.actor();
  std::vector<Flight> hops;
  double steepest = 0;
  double speed = 0;
  double step = 0;
  double aloft = 0;
  for (const Flight& flight : path.flights()) {
    const std::optional<double> slope = slope_hopped(audit, path, flight);
    // A lone hop is the crest's doing.
    const bool follows = !hops.empty() && path.seconds(hops.back().end, flight.first) < 0.25;
    if (hops.size() == 1 && !follows) hops.clear();
    if (!slope) continue;
    if (hops.empty()) steepest = speed = aloft = 0;
    hops.push_back(flight);
    const Move& first = path.moves[flight.first];
    steepest = std::max(steepest, *slope);
    speed = std::max(speed, length(level(first.motion)));
    step = first.dt;
    aloft += path.seconds(flight.first - 1, flight.end - 1);
  }
  if (hops.size() < 2) return;

  const Move& first = path.moves[hops.front().first];
  const double sinking = speed * maths::tan_degrees(steepest);
  const std::string unit = audit.model().unit();
  const bool snaps = mover_slot(audit.model(), actor, "floor_snap_length").has_value();
  audit.add(
      {Flaw::slope_hop, actor.name, first.time, aloft, "s",
       fmt::format("{} goes down a {:.0f} degree slope in {}, with {:.3g} s in the air: at "
                   "{:.3g} {}/s the ground falls away by {:.3g} {} in each step",
                   actor.name, steepest, counted(hops.size(), "hop"), aloft, speed, unit,
                   sinking * step, unit),
       snaps ? fmt::format("Raise `floor_snap_length` to over {:.3g}.", sinking * step)
             : fmt::format("Press it down by over {:.3g} {}/s while it is grounded, and clear "
                           "that when it leaves the ground; or move it along the slope.",
                           sinking, unit),
       snaps ? mover_setting(audit, actor, "floor_snap_length")
             : line_for(audit, actor,
                        {.shows_in = motion_along("y"), .words = {"="}, .state = first.state})});
}

void try_hopping_down(Trials& trials) { trials.on_each_hill(Flaw::slope_hop, read_slope_hops); }

}  // namespace

Check slope_hop_check() { return {.read = read_slope_hops, .trial = try_hopping_down}; }

}  // namespace feelbench::auditing
