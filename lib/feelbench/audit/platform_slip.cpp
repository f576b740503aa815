#include <algorithm>

#include "feelbench/audit/checks.hpp"
#include "feelbench/audit/trials.hpp"
#include "feelbench/settings/json_vector.hpp"

namespace feelbench::auditing {
namespace {

/// The velocity at which the ground carries a body that is left alone, just before it takes off.
Vec3 carried_at(const Path& path, const Flight& flight) {
  const std::vector<Move>& moves = path.moves;
  // A jump may leave the ground a few frames after its press.
  const std::size_t last = std::min(path.after(flight.first, -0.1), flight.first - 1);
  const std::size_t first = path.after(last, -0.2);
  const std::size_t middle = (first + last) / 2;
  const auto is_idle = [&](std::size_t i) { return moves[i].grounded && moves[i].held == 0; };
  if (middle == first || !is_idle(first) || !is_idle(middle)) return {};
  const Vec3 early = level(moves[middle].pos - moves[first].pos) / path.seconds(first, middle);
  const Vec3 late = level(moves[last].pos - moves[middle].pos) / path.seconds(middle, last);
  const double rounding = path.actor().traits.whole_pixels ? 2 / path.seconds(first, middle) : 0;
  return distance(early, late) <= 0.05 * length(late) + rounding ? (early + late) / 2 : Vec3{};
}

void read_platform_slip(AuditContext& audit, const Path& path) {
  const std::vector<Move>& moves = path.moves;
  const Actor& actor = path.actor();
  for (const Flight& flight : path.flights()) {
    const Vec3 carried = carried_at(path, flight);
    if (flight.rise < path.size() / 10 || length(carried) < path.size() / 10) continue;
    const Move& start = moves[flight.first - 1];
    std::size_t last = flight.first;
    bool steered = false;
    for (; last + 1 < std::min(flight.end + 1, moves.size()) && moves[last].pos.y >= start.pos.y;
         ++last)
      steered = steered || moves[last].steered ||
                (moves[last].held != 0 && moves[last].held != moves[flight.first].held) ||
                moves[last].on_wall;
    const Vec3 flown = level(moves[last].pos - start.pos);
    const Vec3 onward = carried * path.seconds(flight.first - 1, last);
    double slip = dot(onward - flown, normalize(onward));
    const ShapeSet& solids = audit.model().world->solids();
    const std::optional<RayHit> ground = path.ground_under(flight.first - 1);
    // A body that stays with a platform which turns back has not slipped, nor has one that was
    // being pushed along still ground.
    if (ground && start.pos.y - ground->point.y < path.size() / 4) {
      const Vec3 moved =
          solids.offset(ground->solid, moves[last].time) - solids.offset(ground->solid, start.time);
      slip = std::min(slip, distance(level(moved), flown));
    }
    if (steered || slip < std::max(length(onward) / 3, path.size() / 5)) continue;

    const std::optional<Slot> leaving = mover_slot(audit.model(), actor, "platform_on_leave");
    const bool is_dropped = leaving && audit.written().setup.start[*leaving] != 0;
    const std::string unit = audit.model().unit();
    return audit.advise(
        {Flaw::platform_slip, actor.name, moves[flight.first].time, slip, unit,
         fmt::format("{} jumps straight up from ground that moves at {:.3g} {}/s, and comes down "
                     "{:.3g} {} behind its place there",
                     actor.name, length(carried), unit, slip, unit),
         is_dropped ? "Set `platform_on_leave` to `add_velocity`."
                    : "Keep the ground's velocity at take-off, and add it to the walk's until the "
                      "landing.",
         is_dropped
             ? mover_setting(audit, actor, "platform_on_leave")
             : line_for(audit, actor,
                        {.shows_in = motion_along("xz"), .state = moves[flight.first].state})});
  }
}

/// The floor moves as the first of the level's platforms does that goes sideways.
void try_jumping_on_platform(Trials& trials) {
  const ShapeSet& solids = trials.audit().model().world->solids();
  if (!trials.controls()[Role::jump] || !solids.any_moves() || trials.actor().playback) return;
  for (ShapeId id = 0; id < solids.size(); ++id) {
    for (Ticks time = 0; solids.moves(id) && time < 5 * kTicksPerSecond;
         time += kTicksPerSecond / 4) {
      const Vec3 velocity = level(solids.velocity(id, time));
      if (velocity == Vec3{}) continue;
      Played played = trials.play("on a moving platform", trials.jumping(2), [&](Json& built) {
        built.items().front()["velocity"] = json_vector(velocity, solids.dims());
      });
      return read_platform_slip(played.audit, played.path);
    }
  }
}

}  // namespace

Check platform_slip_check() {
  return {.read = read_platform_slip, .trial = try_jumping_on_platform};
}

}  // namespace feelbench::auditing
